/** The lengths of the longest start, and then end, that two sequences share. */
export function shared(a: ArrayLike<string>, b: ArrayLike<string>): [number, number] {
  const most = Math.min(a.length, b.length);
  let [start, end] = [0, 0];
  while (start < most && a[start] === b[start]) start++;
  while (start + end < most && a[a.length - 1 - end] === b[b.length - 1 - end]) end++;
  return [start, end];
}
