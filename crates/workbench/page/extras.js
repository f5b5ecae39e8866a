// What a host adds to the page. `warmath serve` adds nothing, and the static site has a module of its own in this one's place.

/** Buttons for the header. @returns {import("./dom.js").Child} */
export const hostTools = () => null;
