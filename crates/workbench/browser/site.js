// The same page on the static site, which `node crates/site/build.js` has built. A plain file server stands for the web host.

import { once } from "node:events";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join, resolve } from "node:path";

const SITE = resolve(import.meta.dirname, "../../../dist/site");
/** Not the root, as on GitHub Pages. */
const PLACE = "/some/folder/";
const KINDS = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

/** It sets no header but the type, compresses nothing, and counts what it is asked for. */
export async function serveSite(port = 0) {
  const requests = [];
  const server = createServer((request, response) => {
    const { pathname } = new URL(request.url, "http://host");
    // The browser asks for it on a page that names no icon.
    if (pathname === "/favicon.ico") return void response.writeHead(204).end();
    const file = join(SITE, pathname.slice(PLACE.length) || "index.html");
    const isThere = pathname.startsWith(PLACE) && statSync(file, { throwIfNoEntry: false })?.isFile();
    const body = isThere ? readFileSync(file) : "";
    requests.push({ method: request.method, pathname, body });
    response.writeHead(isThere ? 200 : 404, { "Content-Type": KINDS[extname(file)] ?? "application/octet-stream" });
    response.end(body);
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  const close = () => once(server.close().closeAllConnections() ?? server, "close");
  return { url: `http://127.0.0.1:${server.address().port}${PLACE}`, requests, close };
}

/** The files in and below a folder, by their paths within it. */
export const filesIn = (folder) =>
  readdirSync(folder, { recursive: true }).filter((name) => statSync(join(folder, name)).isFile());

/** Makes a `Workbench` keep the page's files in the browser. The folder has a copy for the command line. */
export const onTheSite = (Workbench) =>
  class extends Workbench {
    async start(words = [], port = "0") {
      this.site = await serveSite(Number(port));
      this.url = this.site.url;
      this.firstFile = words.find((word) => !word.startsWith("-"));
      if (this.side) return;
      // A page of the same site that does not run the workbench.
      this.side = await this.page.context().newPage();
      await this.side.goto(`${this.url}icon.svg`);
      await this.#shelve(filesIn(this.folder));
      await this.page.bringToFront();
    }

    async stop() {
      await this.site?.close();
      this.site = null;
    }

    #shelve(names) {
      const files = names.map((name) => [name, [...readFileSync(join(this.folder, name))]]);
      return this.side.evaluate(async (files) => {
        const { change, whole } = await import("./shelf.js");
        await change({ add: files.map(([name, bytes]) => whole(name, new Blob([new Uint8Array(bytes)]))) });
      }, files);
    }

    async write(name, text) {
      super.write(name, text);
      if (this.side) await this.#shelve([name]);
    }

    read(name) {
      return this.side.evaluate(async (name) => {
        const { files } = await (await import("./shelf.js")).look();
        return files.find((file) => file.path === name)?.parts[0].blob.text();
      }, name);
    }

    get firstUrl() {
      return this.firstFile ? `${this.url}?${new URLSearchParams({ open: this.firstFile })}` : this.url;
    }
  };
