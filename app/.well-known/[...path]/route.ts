export { serveApi as GET } from '@/app/_server/serve-api';
