// The page as a whole: which game is open, the ways into one and out of it, and what is said when something fails.

/** @import { Saved, Wish } from "../state/types" */

import { byId, say } from "../../base/dom.mjs";
import { messageOf } from "../../base/text.mjs";
import { ask, closeDialogs, dialog, showScreen } from "../dialogs/dialogs.mjs";
import { primerOf } from "../dialogs/rules.mjs";
import { Token } from "../dialogs/token.mjs";
import { Session } from "../play/session.mjs";
import { startInBrowser } from "../seats/browser.mjs";
import { Server } from "../seats/calls.mjs";
import { ignoring, isRefusal, Refusal } from "../seats/connect.mjs";
import { invited, rematch, startAtTable } from "../seats/seating.mjs";
import {
  forgetGame,
  newGame,
  remember,
  storedGame,
  storedGames,
  storedSettings,
  storeGame,
} from "../seats/storage.mjs";
import { gameOf, hasBegun, isOver, isPlaying, latestStep, ownSeat } from "../state/saved.mjs";
import { fillLobby, withLabels } from "./lobby.mjs";
import { drawShelf } from "./shelf.mjs";

const DEAD_LINKS = new Map([
  [
    "BAD_KEY",
    "That link does not work. It may be mistyped, or the table gone. If the host has replaced it, ask for the new one.",
  ],
  ["BAD_INVITATION", "That invitation leads to no table. It may be mistyped or replaced, or the table may be gone."],
  ["CANCELLED", "That table was cancelled before play began, so nobody has won or lost."],
  ["INVITATION_USED", "Somebody has used that invitation already. Each works once, in one browser."],
]);
const NO_TOKEN = "Here only the holder of the server's token may start a game.";
const NOT_HELD =
  "This browser does not hold that game, or a later release stored it. To join a friend's game, ask for an invitation.";

export class App {
  /** @type {Session | undefined} */
  session;
  settings = storedSettings();
  #path = location.pathname.replace(/\/?$/, "/");
  #tableLimits;
  #isPlay;
  #complaint = "";
  #hasLobby = false;
  #isDealing = false;

  /**
   * @param {object} offers What the server has.
   * @param {Record<string, number> | null} offers.tableLimits The most that a table allows of some options. Null with no tables.
   * @param {boolean} offers.isPlay Whether it is that of `cardhall play`.
   */
  constructor({ tableLimits, isPlay }) {
    this.#tableLimits = tableLimits;
    this.#isPlay = isPlay;
    const token = new Token(this.#path);
    this.server = new Server(location.origin + this.#path, {
      token: () => token.value,
      askForToken: () => token.ask(this.#complaint),
      onTrouble: () => this.#complain(this.#complaint),
    });
  }

  /**
   * The address says what to show: #game=ID for a stored game, #invitation=… or #key=… for a link, and #new for
   * the lobby. With none of these, the page goes back to the latest game that is not over.
   */
  followAddress() {
    const link = new URLSearchParams(location.hash.slice(1));
    const [id, invitation, key] = ["game", "invitation", "key"].map((name) => link.get(name));
    const saved = this.#ownGames().find((each) =>
      location.hash
        ? each.id === id || each.table?.invitation === invitation || each.table?.key === key
        : !isOver(each) && !each.stuck,
    );
    this.#closeGame();
    showScreen("opening");
    if (saved) this.#openGame(saved);
    else if ((invitation || key) && !this.#tableLimits)
      this.#openLobby("That link leads to no table, as this server has none.");
    else if (invitation) this.#openInvitation(invitation, link.get("to") ?? "");
    else if (key) this.#openGame(newGame({ table: { key, hasOwnBots: link.has("bots") }, home: this.#path }));
    else this.#openLobby(id ? NOT_HELD : "");
  }

  /** Another tab may have played on in a game that this browser keeps. */
  catchUp() {
    const saved = this.session?.saved;
    const stored = saved?.browser && storedGame(saved.id);
    if (stored && (latestStep(stored) ?? 0) > (latestStep(saved) ?? 0)) this.#openGame(stored);
  }

  async askToResign() {
    const { table, players = [] } = this.session?.saved ?? {};
    const ends = players.filter((player) => !player.resigned).length === 2;
    const atTable = ends
      ? "The game ends now, and you lose it."
      : "You are placed last, and a house bot plays your hand.";
    byId("resigning-text").textContent = table ? atTable : "The game ends now, and is not kept.";
    dialog("company").close();
    if (await ask("resigning")) await this.#resign();
  }

  async askToLeave() {
    const saved = this.session?.saved;
    const answer = saved && hasBegun(saved) && isPlaying(saved) && !isOver(saved) ? await ask("leave") : "later";
    if (answer === "resign") await this.#resign();
    else if (answer) this.#openLobby();
  }

  /**
   * Runs a step that calls the server. If the server refuses it, the player is told why.
   * @param {() => Promise<unknown>} step
   */
  async attempt(step) {
    try {
      await step();
    } catch (error) {
      if (error instanceof DOMException && error.name === "AbortError") return; // The player has left that game.
      if (!(error instanceof Refusal)) throw error;
      const dead = DEAD_LINKS.get(error.reason);
      const words = dead ?? (error.reason === "BAD_TOKEN" ? NO_TOKEN : `The server refused: ${error.message}.`);
      const stage = this.session?.stage;
      if (stage && (!dead || isOver(stage.game.saved)))
        return stage.commands.advise({ kind: "refusal", words, code: error.reason });
      byId("trouble").dataset.code = error.reason;
      // The lobby's own failure must not open the lobby again.
      if (this.session) this.#giveUp(words, Boolean(dead));
      else this.#complain(words);
    }
  }

  /**
   * For an error that nothing has caught. The player is never left with a blank page.
   * @param {unknown} error
   */
  onFault(error) {
    const words = `Something went wrong in this page: ${messageOf(error)}.`;
    if (this.session && !byId("stage").dataset.turn) this.#giveUp(`That game cannot be shown. ${words}`, false);
    else if (document.body.dataset.screen === "opening") this.#openLobby(words);
    else say(byId("trouble"), words);
  }

  /** Those that this server can play. */
  #ownGames() {
    return storedGames().filter(({ home = this.#path, table }) => home === this.#path && (this.#tableLimits || !table));
  }

  /**
   * Trouble is shown beside the hand if there is one, and otherwise at the top of the page.
   * @param {string} words
   */
  #complain(words) {
    this.#complaint = words;
    say(byId("trouble"), this.session?.stage ? "" : this.server.trouble || words);
    this.session?.drawConnection();
  }

  /**
   * Leaves a game that cannot go on. It is kept, unless it was never more than a link that gave no seat.
   * @param {string} words
   * @param {boolean} isDead
   */
  #giveUp(words, isDead) {
    const saved = this.session?.saved;
    if (saved && !hasBegun(saved) && (isDead || (saved.table && !saved.table.key))) forgetGame(saved);
    else if (saved) storeGame({ ...saved, stuck: true });
    this.#openLobby(words);
  }

  #closeGame() {
    this.session?.close();
    this.session = undefined;
    delete byId("stage").dataset.turn;
    byId("spoken").replaceChildren();
    closeDialogs();
  }

  /** @param {Saved} saved */
  #openGame(saved) {
    const id = gameOf(saved);
    if (id && !primerOf(id)) {
      return this.#openLobby(`Your game of “${id}” is kept, but this server does not have that game now.`);
    }
    this.#closeGame();
    this.session = new Session(saved, {
      server: this.server,
      settings: this.settings,
      isPlay: this.#isPlay,
      attempt: (step) => this.attempt(step),
      playAgain: () => this.#playAgain(saved),
      reopen: () => this.#openGame(saved),
      drop: () => this.#drop(saved),
      onShown: () => this.#complain(""),
    });
    this.session.start();
  }

  /** @param {Saved} saved */
  #playAgain(saved) {
    const { wish, table } = saved;
    if (wish && !wish.friends && !wish.strangers) this.#startGame(wish);
    else if (!table || ownSeat(saved) == null) this.#openLobby();
    else {
      this.attempt(async () => {
        const next = await rematch(this.server, table);
        const known = this.#ownGames().find((each) => each.table?.key === next.table?.key);
        this.#openGame(known ?? { ...next, home: this.#path });
      });
    }
  }

  /** @param {Saved} saved */
  #drop(saved) {
    forgetGame(saved);
    this.#openLobby();
  }

  #openLobby(words = "") {
    this.#closeGame();
    history.replaceState(null, "", "#new");
    showScreen("lobby");
    this.#complain(words);
    byId("setup").hidden = !this.#hasLobby;
    if (!this.#hasLobby) this.attempt(() => this.#fillLobby());
    drawShelf(this.server, this.#ownGames().filter(gameOf));
  }

  async #fillLobby() {
    // A server may have games that this page cannot draw.
    const games = (await this.server.call("EngineService/ListGames", {})).games.filter(({ id }) => primerOf(id));
    fillLobby({ games, settings: this.settings, tableLimits: this.#tableLimits }, (wish) => this.#startGame(wish));
    this.#hasLobby = true;
    byId("setup").hidden = false;
  }

  /**
   * @param {string} invitation
   * @param {string} id Of the game, which the link has, since the server tells nothing until the invitation is used.
   */
  #openInvitation(invitation, id) {
    const [primer, field] = [primerOf(id), byId("guest", HTMLInputElement)];
    showScreen("join");
    this.#complain("");
    byId("join-title").textContent = `You are invited to a game${primer ? ` of ${primer.name}` : ""}`;
    const hosted = this.#ownGames().find((each) => each.table?.invitations?.includes(invitation));
    byId("own-link").hidden = !hosted;
    byId("own-seat").setAttribute("href", `#game=${hosted?.id}`);
    field.value = this.settings.name ?? "";
    (hosted ? byId("own-seat") : field).focus();
    byId("join").onsubmit = (event) => {
      event.preventDefault();
      const name = field.value.trim();
      remember(this.settings, { name });
      if (!this.session) this.#openGame({ ...invited(invitation, name), home: this.#path });
    };
  }

  /** @param {Wish} wish */
  #startGame(wish) {
    if (this.#isDealing) return;
    this.#isDealing = true;
    this.attempt(async () => {
      try {
        const saved = await (this.#tableLimits ? startAtTable : startInBrowser)(this.server, wish);
        this.#openGame({ ...saved, home: this.#path });
      } catch (error) {
        const names = Object.keys({ ...wish.options, ...wish.options.plugin });
        if (isRefusal(error, "INVALID_OPTIONS")) error.message = withLabels(error.message, names);
        throw error;
      } finally {
        this.#isDealing = false;
      }
    });
  }

  /** A table goes on to show the result. A game that only this browser keeps has none, and is thrown away. */
  async #resign() {
    if (!this.session) return;
    const { saved, seat } = this.session;
    if (seat.resign) await seat.resign().catch(ignoring("GAME_OVER"));
    else this.#drop(saved);
  }
}
