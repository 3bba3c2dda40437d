import type { ReactNode } from 'react';
import { ChangeReports } from '@/components/settings/change-report';

export default function SettingsLayout({ children }: { children: ReactNode }): ReactNode {
  return <ChangeReports>{children}</ChangeReports>;
}
