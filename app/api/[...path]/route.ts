export { serveApi as DELETE, serveApi as GET, serveApi as POST, serveApi as PUT } from '@/app/_server/serve-api';
