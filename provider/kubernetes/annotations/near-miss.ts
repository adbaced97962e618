/** Whether one slip of the keyboard (a letter added, dropped, changed or swapped) makes `text` of `word`. */
export function isNearMiss(text: string, word: string): boolean {
  if (text === word || Math.abs(text.length - word.length) > 1) return false;
  let start = 0;
  while (text[start] === word[start]) start++;
  const [typed, meant] = [text.slice(start), word.slice(start)];
  return (
    typed.slice(1) === meant ||
    typed === meant.slice(1) ||
    typed.slice(1) === meant.slice(1) ||
    typed === meant.charAt(1) + meant.charAt(0) + meant.slice(2)
  );
}
