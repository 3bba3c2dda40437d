import type { ReactNode } from 'react';
import { Standalone } from '@/components/shell/standalone';
import { ButtonLink } from '@/components/ui/button';

export default function NotFound(): ReactNode {
  return (
    <Standalone
      title="Nothing here"
      description="This page does not exist, or it is in a workspace that you are not a member of."
    >
      <ButtonLink href="/" className="w-full">
        Go to your inbox
      </ButtonLink>
    </Standalone>
  );
}
