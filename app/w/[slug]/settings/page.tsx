import { redirect } from 'next/navigation';
import { currentMember } from '@/app/_server/viewer';

export default async function SettingsPage({ params }: { params: Promise<{ slug: string }> }): Promise<never> {
  const { slug } = await currentMember((await params).slug, ['admin']);
  redirect(`/w/${slug}/settings/general`);
}
