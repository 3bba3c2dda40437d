import { Eye, OctagonAlert, Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import type { Impact } from '@/lib/action/action';

export const impactLooks = {
  irreversible: { name: 'Irreversible', means: 'Cannot be undone', Icon: OctagonAlert },
  reversible: { name: 'Reversible', means: 'Can be undone', Icon: Undo2 },
  read: { name: 'Read only', means: 'Changes nothing', Icon: Eye },
};

export function ImpactBadge({ impact }: { impact: Impact }): ReactNode {
  const { name, Icon } = impactLooks[impact];
  return (
    <Badge tone={impact === 'irreversible' ? 'danger' : 'neutral'}>
      <Icon />
      {name}
    </Badge>
  );
}
