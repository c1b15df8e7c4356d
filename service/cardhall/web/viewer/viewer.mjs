// The replay viewer: which game is open, and the steps through it.

/** @import { Library, Link, Listing, Replay } from "./types" */

import { byId, fill, find, option, say } from "../base/dom.mjs";
import { messageOf } from "../base/text.mjs";
import { fetchGame, gameLabel, isServed, showable } from "./games.mjs";
import { linkIn, linkTo } from "./links.mjs";
import { dealOf, nextEdge, stopNamed, stopsOf } from "./stops.mjs";
import { drawReplay } from "./story.mjs";

export class Viewer {
  /** @type {Replay | null} */
  replay = null;
  #library;
  /** The games to choose from. */
  #offered;
  /**
   * The key of the bot whose hand is open, which is followed from game to game.
   * @type {string | null}
   */
  #seenAs = null;
  #opening = 0;
  #playing = 0;
  #remembering = 0;

  /** @param {Library} library */
  constructor(library) {
    this.#library = library;
    this.#offered = showable(library);
  }

  /** Fills the list of games. The one on the table is always in it. */
  offer(games = this.#offered) {
    this.#offered = games;
    const game = this.replay?.game;
    // Records from different runs may have the same id.
    const index = game && games.includes(game) ? games.indexOf(game) : games.findIndex(({ id }) => id === game?.id);
    const chooser = byId("game", HTMLSelectElement);
    const options = games.map((each, at) => option(at, gameLabel(each, at)));
    fill(chooser, options, index < 0 && option("", game ? gameLabel(game, games.length) : "Choose a game"));
    chooser.value = index < 0 ? "" : String(index);
  }

  /** @param {number} index Among the games on offer. */
  async choose(index) {
    if (await this.#tryToOpen(this.#offered[index])) this.go(0);
  }

  /** @param {number} index Of a stop. */
  go(index) {
    const { replay } = this;
    if (!replay) return;
    replay.at = Math.min(Math.max(index, 0), replay.stops.length - 1);
    if (replay.at === replay.stops.length - 1) this.#pause();
    say(byId("lost"), "");
    drawReplay(replay, this.#library.opinion);
    // Browsers ration changes of the address, and a held key would use the ration up.
    clearTimeout(this.#remembering);
    const { hash } = location;
    this.#remembering = setTimeout(() => {
      // A link may have been followed whose event has not reached us yet.
      if (location.hash === hash) history.replaceState(null, "", linkTo(replay, replay.stops[replay.at]));
    }, 150);
  }

  /** @param {1 | -1} direction */
  goByMove(direction) {
    this.#pause();
    if (this.replay) this.go(this.replay.at + direction);
  }

  /** @param {1 | -1} direction */
  goByRound(direction) {
    if (this.replay) this.go(nextEdge(this.replay, direction));
  }

  playOrPause() {
    if (this.#playing) this.#pause();
    else this.#play();
  }

  /** @param {number | null} seat With null, all hands are open. */
  seeAs(seat, index = this.replay?.at ?? 0) {
    if (!this.replay) return;
    this.replay.seat = seat;
    this.#seenAs = seat === null ? null : this.replay.game.bots[seat];
    this.go(index);
  }

  nextSeat() {
    if (!this.replay) return;
    const { seat, game } = this.replay;
    this.seeAs(seat === game.names.length - 1 ? null : (seat ?? -1) + 1);
  }

  async otherSeating() {
    if (!this.replay || byId("seating").hidden) return;
    if (this.replay.seatings.length < 2) {
      const where = isServed(this.#library)
        ? "This run has no other seating of these cards."
        : "This file does not hold the other seating. The command cardhall view opens every game of a run.";
      return say(byId("lost"), where);
    }
    const { game, seatings, stops, at } = this.replay;
    const other = await this.#tryToOpen(seatings[(seatings.indexOf(game) + 1) % seatings.length]);
    // A round has the same cards however the earlier ones went, if the game lasted that long.
    if (other) this.go(dealOf(other, Math.min(stops[at].round, other.stops[other.stops.length - 1].round)));
  }

  async followAddress() {
    clearTimeout(this.#remembering);
    this.#pause();
    say(byId("lost"), "");
    const link = linkIn(location.hash);
    if (!link.game) return this.#showFirstGame();
    try {
      const replay = await this.#open(link.game);
      if (!replay) return;
      this.#goToLink(replay, link);
    } catch (error) {
      // Any game on the table would be taken for the one that the link names.
      this.replay = null;
      byId("viewer").classList.add("empty");
      this.#cannotOpen(error);
    }
    const { top, bottom } = byId("viewer").getBoundingClientRect();
    if (bottom < innerHeight / 2 || top > innerHeight / 2 || !byId("lost").hidden) byId("viewer").scrollIntoView();
    this.revealOpinion();
    byId("felt").focus({ preventScroll: true });
  }

  /** A review's link is for the expert's note, which on a small screen lies below the edge. */
  revealOpinion() {
    if (byId("lost").hidden) find("#remarks .opinion")?.scrollIntoView({ block: "nearest" });
  }

  #pause() {
    clearTimeout(this.#playing);
    this.#playing = 0;
    byId("run").textContent = "Play";
  }

  #play() {
    if (!this.replay) return;
    const { stops, at } = this.replay;
    byId("run").textContent = "Pause";
    this.#playing = setTimeout(() => this.#play(), stops[at + 2]?.isDeal ? 3000 : 800);
    this.go(at === stops.length - 1 ? 0 : at + 1);
  }

  /**
   * Opens a game, unless another is asked for before it is unpacked.
   * @param {string} id
   * @param {Listing} [known]
   */
  async #open(id, known) {
    const mine = ++this.#opening;
    this.#pause();
    if (!this.replay || (known ? known !== this.replay.game : id !== this.replay.game.id)) {
      const { game, seatings } = await fetchGame(this.#library, id, known);
      const stops = await stopsOf(game);
      if (mine !== this.#opening) return null;
      const seats = [...game.bots.keys()].filter((seat) => game.bots[seat] === this.#seenAs);
      const seat = seats.find((each) => each === this.replay?.seat) ?? seats[0] ?? null;
      this.replay = { game, seatings, stops, at: 0, seat };
    }
    this.offer();
    const seats = this.replay.game.names.map((name, seat) => option(seat, name));
    fill(byId("seat"), option("", "All hands open"), seats);
    byId("seating").hidden = this.replay.seatings.length < 2 && !this.#library.duplicate;
    byId("seating-key").hidden = byId("seating").hidden;
    byId("viewer").classList.remove("empty");
    return this.replay;
  }

  /** @param {Listing} known */
  #tryToOpen(known) {
    return this.#open(known.id, known).catch((error) => this.#cannotOpen(error));
  }

  /** @param {unknown} error */
  #cannotOpen(error) {
    const library = this.#library;
    const isRunsFile = !isServed(library) && library.bots && !library.is_ladder;
    const advice = isRunsFile ? " The command cardhall view opens every game of a run." : "";
    const cause = library.secret ? "the cards are still secret" : messageOf(error);
    say(byId("lost"), `This game cannot be opened: ${cause}.${advice}`);
    this.offer();
    return null;
  }

  /** Something to look at, which the address does not name. */
  async #showFirstGame() {
    const replay = !this.replay && this.#offered.length && (await this.#tryToOpen(this.#offered[0]));
    if (replay) drawReplay(replay, this.#library.opinion);
  }

  /**
   * @param {Replay} replay
   * @param {Link} link
   */
  #goToLink(replay, link) {
    const seat = [...replay.game.names.keys()].find((each) => String(each) === link.seat) ?? null;
    const found = stopNamed(replay, link);
    this.seeAs(seat, found);
    const noMove = found < 0 && "This page does not hold the move that the link names.";
    const noSeat =
      link.seat && seat === null && "This game does not have the seat that the link names, so all hands are open.";
    say(byId("lost"), [noMove, noSeat].filter(Boolean).join(" "));
  }
}
