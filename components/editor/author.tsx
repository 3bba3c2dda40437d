import type { ReactNode } from 'react';
import type { Author } from '@/lib/workspace/authors';

export function AuthorName({ author }: { author: Author }): ReactNode {
  if (!author) return 'the operator';
  return (
    <>
      {author.kind === 'agent' && 'the agent '}
      <bdi>{author.name}</bdi>
    </>
  );
}
