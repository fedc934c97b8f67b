type Status = 'pass' | 'fail' | 'blocked';
export interface Part {
  status: Status;
  detail: string;
}

export interface CriterionResult extends Part {
  acId: string;
  baseline: string | null;
  screenshot: string | null;
}

export function wholeStatus(parts: { status: Status }[]): Status | 'empty' {
  return (
    (['fail', 'blocked', 'pass'] as const).find((status) => parts.some((part) => part.status === status)) ?? 'empty'
  );
}
