"""The scripts and styles that draw a game in a browser. It may import `engine`.

`base/` builds elements, `felt/` draws a table, `viewer/` replays games and `practice/` is the page to play
on. Each `bundle.js` is made by `npm run build` from a `main.mjs`, so that using Cardhall needs no Node.
"""
