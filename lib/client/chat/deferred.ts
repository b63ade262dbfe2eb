/** A promise, and the function that fulfils it. `Promise.withResolvers` is not in Node 20. */
export function deferred<T = void>(): [Promise<T>, (value: T) => void] {
  let settle: (value: T) => void = () => {};
  const promise = new Promise<T>((resolve) => {
    settle = resolve;
  });
  return [promise, settle];
}
