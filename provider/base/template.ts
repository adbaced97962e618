// What a template language would have replaced in a file.

/** These mean nothing else, in a regular expression or in a template of external-dns's either. */
const ANYWHERE = [
  /\$(\{|\(\w|[A-Za-z_])/, // Shells, Kubernetes, Flux, Terraform
  /\{%|<%|#\{|%\{(?!record_type\})|%\(\w+\)s/, // Jinja, ERB, Octopus, Terraform, Python
  /(?<!\?P?)<[^<>]{1,200}>/, // Vault plugins and tutorials
  /__[A-Z]\w{0,100}__|@\w{1,100}@|%\w{1,100}%/, // sed, Maven, Windows
  /ENC\[|\bref\+\w+:/, // SOPS, vals
];
const BRACKETS = /(?<!%)\{|\[\[|\(\(/;

/** For a text in which brackets have a meaning of their own. */
export const hasPlaceholderMark = (text: string): boolean => ANYWHERE.some((mark) => mark.test(text));

export const hasPlaceholder = (text: string): boolean => BRACKETS.test(text) || hasPlaceholderMark(text);
