/** What may stand in an element. What is null, undefined or false is left out. */
export type Child = Node | string | number | false | null | undefined | Child[];

export type Attributes = {
  [name: string]: string | number | boolean | null | undefined | ((event: never) => unknown);
};

type Tag<Name> = Name extends `${infer Before}.${string}` ? Before : Name;

/** The element that `el` makes of a name such as "select.wide". */
export type ElementFor<Name> =
  Tag<Name> extends keyof HTMLElementTagNameMap ? HTMLElementTagNameMap[Tag<Name>] : HTMLElement;
