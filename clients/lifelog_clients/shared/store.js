// IndexedDB, with promises. A change is reported only once it is on the disk.

const done = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

export class Store {
  #database;

  constructor(name, shelves) {
    this.name = name;
    this.shelves = shelves;
  }

  #open() {
    if (!this.#database) {
      const opening = indexedDB.open(this.name, 1);
      opening.onupgradeneeded = () => this.shelves.forEach((shelf) => opening.result.createObjectStore(shelf));
      this.#database = done(opening).then((database) => {
        database.onclose = () => (this.#database = null); // iOS closes it under a page that was in the background.
        return database;
      });
    }
    return this.#database;
  }

  async read(shelf, method, ...given) {
    return done((await this.#open()).transaction(shelf).objectStore(shelf)[method](...given));
  }

  /** `work` is given the shelves by name. All that it does happens, or none of it. */
  async change(work) {
    const transaction = (await this.#open()).transaction(this.shelves, "readwrite", { durability: "strict" });
    work(Object.fromEntries(this.shelves.map((shelf) => [shelf, transaction.objectStore(shelf)])));
    await new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
  }
}
