// One game, from when it is opened until the player leaves it. It takes the seat's news, and shows it in its time.

/** @import { View } from "../../base/wire" */
/** @import { Listener } from "../seats/types" */
/** @import { Game, News, Saved } from "../state/types" */
/** @import { Commands, Host } from "./types" */

import { byId, fill, find } from "../../base/dom.mjs";
import { rummyPart } from "../../felt/reading.mjs";
import { drawCompany } from "../dialogs/company.mjs";
import { dialog } from "../dialogs/dialogs.mjs";
import { openRulesOf } from "../dialogs/rules.mjs";
import { told } from "../dialogs/sheet.mjs";
import { drawWaiting } from "../dialogs/waiting.mjs";
import { browserSeat } from "../seats/browser.mjs";
import { ignoring } from "../seats/connect.mjs";
import { fetchNotes } from "../seats/own-bots.mjs";
import { remember, storeGame } from "../seats/storage.mjs";
import { tableSeat } from "../seats/table.mjs";
import { advance, forgetNews, onlyChoices, skipsToEnd, stay, takeNews, USUAL_PACE } from "../state/frames.mjs";
import { carriedOver } from "../state/moves.mjs";
import { hasBegun, isAwaited, isOver, isPlaying, isScoring, latestStep } from "../state/saved.mjs";
import { drawAdvice } from "./advice.mjs";
import { commandsFor } from "./commands.mjs";
import { watchDragging } from "./dragging.mjs";
import { clockText, drawGame, drawSide } from "./draw.mjs";
import { watchKeys } from "./keyboard.mjs";
import { withMotion } from "./motion.mjs";
import { isPressing } from "./taps.mjs";

const WENT_BACK = "The server lost the latest moves, so the game goes on from here.";

export class Session {
  /**
   * Unset until there is a frame to show.
   * @type {{game: Game, commands: Commands} | undefined}
   */
  stage;
  #closing = new AbortController();
  stop = this.#closing.signal;
  #isStored = true;
  /** @type {View | undefined} What the table showed while it waited for its players. */
  #undealt;
  #shownAt = 0;
  /** The hand whose arrangement was asked for last. */
  #arranging = "";
  #timers = { frame: 0, redrawing: 0, clock: 0 };

  /**
   * @param {Saved} saved
   * @param {Host} host
   */
  constructor(saved, host) {
    this.saved = saved;
    this.host = host;
    /** @type {Listener} */
    const listener = {
      receive: (news, isAfresh) => this.#receive(news, isAfresh),
      attempt: host.attempt,
      stop: this.stop,
    };
    this.seat = saved.browser
      ? browserSeat(host.server, saved.browser, listener)
      : tableSeat(host.server, saved, saved.table ?? {}, listener);
  }

  start() {
    this.#save();
    this.#begin();
    this.#showNext();
    // A finished game is whole in the browser, and outlives its table.
    const harmless = isOver(this.saved) ? ["BAD_KEY"] : [];
    this.host.attempt(() => this.seat.start().catch(ignoring(...harmless)));
  }

  close() {
    this.#closing.abort();
    Object.values(this.#timers).forEach(clearTimeout);
  }

  draw() {
    clearTimeout(this.#timers.redrawing);
    if (!this.stage || this.stop.aborted) return;
    if (isPressing()) {
      this.#timers.redrawing = setTimeout(() => this.draw(), 30);
      return;
    }
    drawGame(this.stage.game, this.stage.commands, this.host.server.trouble);
    this.#fetchArrangement(this.stage.game);
  }

  drawConnection() {
    if (this.stage) drawAdvice(this.stage.game, this.host.server.trouble);
  }

  saveAndGlide() {
    this.#save();
    if (this.stage) withMotion(this.stage.game.saved.shown, () => this.draw());
  }

  showFrame() {
    const game = this.stage?.game;
    if (!game) return;
    const { saved } = game;
    advance(saved);
    this.#shownAt = Date.now();
    // That somebody else has chosen a move changes nothing that the player was in the middle of.
    if (!onlyChoices(saved.shown) || !saved.shown.legal.length) game.choice = carriedOver(game);
    const isDeal = saved.shown.events.some((event) => event.kind === "deal");
    if (isDeal && saved.hand.by === "own") saved.hand.by = this.host.settings.handBy ?? "suit";
    this.saveAndGlide();
    drawSide(saved);
    if (isOver(saved)) this.#drawCompany();
    if (this.host.settings.notesAtOnce || isScoring(saved.shown) || isOver(saved)) this.#showNotes();
    fill(byId("spoken"), told(saved, saved.shown.events));
    this.#showNext();
  }

  openCompany() {
    this.#drawCompany();
    byId("pace", HTMLSelectElement).value = String(this.host.settings.pace ?? USUAL_PACE);
    byId("notes").hidden = !this.saved.table?.hasOwnBots;
    byId("notes-at-once", HTMLInputElement).checked = Boolean(this.host.settings.notesAtOnce);
    dialog("company").showModal();
  }

  /** @param {boolean} notesAtOnce */
  showNotesAtOnce(notesAtOnce) {
    remember(this.host.settings, { notesAtOnce });
    this.#showNotes();
  }

  async #showNotes() {
    if (!this.saved.table?.hasOwnBots) return;
    const notes = await fetchNotes(this.host.server, this.saved, Boolean(this.host.settings.notesAtOnce));
    if (!notes || !this.stage || this.stop.aborted) return;
    this.saved.notes = notes;
    this.#save();
    drawSide(this.stage.game.saved);
  }

  #drawCompany() {
    const { host, saved, seat, stage } = this;
    /** @param {number} guest */
    const reinvite = (guest) =>
      host.attempt(async () => {
        await seat.reinvite?.(guest);
        this.#save();
        this.#drawCompany();
        find(`[data-key=invitation-${guest}]`)?.focus(); // Or the new link would look like the old one.
      });
    const leave = () => host.attempt(() => Promise.resolve(seat.leave?.()).then(host.drop, ignoring("HAS_BEGUN")));
    if (stage)
      drawCompany(stage.game.saved, this.#isStored, { reinvite, downloadRecord: stage.commands.downloadRecord });
    else if (saved.table && this.#undealt) drawWaiting(saved, saved.table, this.#undealt, { reinvite, leave });
  }

  #save() {
    const { id, table } = this.saved;
    this.#isStored = storeGame(this.saved);
    // A key in the address is easily passed on by mistake, so it is there only if it has nowhere else to be.
    const address = `#${this.#isStored || !table?.key ? `game=${id}` : `key=${table.key}`}`;
    if (location.hash !== address) history.replaceState(null, "", address);
  }

  /** Puts the game on the screen, if it has a frame. */
  #begin() {
    const { saved, stop: signal } = this;
    if (!hasBegun(saved)) return;
    /** @type {Game} */
    const game = { saved, choice: { selected: [] }, notices: [] };
    game.choice = carriedOver(game);
    const commands = commandsFor(this, game);
    this.stage = { game, commands };
    fill(byId("waiting-text"));
    watchKeys(commands, signal);
    watchDragging((id, index) => (index === undefined ? this.draw() : commands.moveCard(id, index)), signal);
    addEventListener("resize", () => this.draw(), { signal });
    this.#timers.clock = setInterval(
      () => game.deadline && find("#clock-left")?.replaceChildren(clockText(game.deadline)),
      500,
    );
    this.host.onShown();
    this.draw();
    drawSide(saved);
  }

  /**
   * @param {News} news
   * @param {boolean} [isAfresh]
   */
  #receive(news, isAfresh) {
    const { saved } = this;
    const [step, players, isNew] = [latestStep(saved), saved.players, !this.stage];
    if (isAfresh) forgetNews(saved);
    const notices = takeNews(saved, news);
    saved.stuck = undefined;
    if (!hasBegun(saved)) return this.#wait(news.observation.view, players);
    if (isNew) this.#begin();
    if (!this.stage) return;
    const { game } = this.stage;
    const hadClock = Boolean(game.deadline);
    if (news.seats) game.deadline = news.ms_left == null ? undefined : Date.now() + news.ms_left;
    game.notices.push(...notices);
    const isNewCompany = JSON.stringify(players) !== JSON.stringify(saved.players);
    if (!isAfresh && !isNewCompany && step === latestStep(saved) && hadClock === Boolean(game.deadline)) return;
    if (isAfresh) {
      const wentBack = news.observation.view.step < (step ?? 0);
      game.choice = { selected: [], advice: wentBack ? { kind: "news", words: WENT_BACK } : undefined };
    }
    this.#save();
    if (isNewCompany || !saved.waiting.length) this.draw();
    if (isNewCompany || isAfresh) drawSide(game.saved);
    if (isNewCompany) this.#drawCompany();
    // The invitations have done their work, and would hide the hand.
    if (players.some(isAwaited) && !saved.players.some(isAwaited)) dialog("company").close();
    if (isNew) this.#welcome(game);
    this.#showNext();
  }

  /**
   * @param {View} view
   * @param {Saved["players"]} before
   */
  #wait(view, before) {
    this.#save();
    if (this.stage) return this.host.reopen(); // The table has lost the last guest's coming.
    const isNews = !this.#undealt || JSON.stringify(before) !== JSON.stringify(this.saved.players);
    this.#undealt = view;
    if (!isNews) return;
    this.host.onShown();
    this.#drawCompany();
  }

  /**
   * A guest has not seen the lobby, and may not know the game.
   * @param {Game} game
   */
  #welcome({ saved }) {
    const { view } = saved.shown;
    const { known = [] } = this.host.settings;
    if (!saved.wish && isPlaying(saved) && !known.includes(view.game)) openRulesOf(view);
    remember(this.host.settings, { known: [...new Set([...known, view.game])] });
  }

  /** Shows the next frame, once the player has had time to take in this one. */
  #showNext() {
    clearTimeout(this.#timers.frame);
    if (!this.stage || !this.saved.waiting.length) return;
    const { saved, deadline } = this.stage.game;
    const skips = skipsToEnd(saved);
    while (skips && saved.waiting.length > 1) advance(saved);
    const pace = this.host.settings.pace ?? USUAL_PACE;
    const wait = skips ? 0 : this.#shownAt + stay(saved, pace, Boolean(deadline)) - Date.now();
    if (wait <= 0) this.showFrame();
    else if (wait < Infinity) this.#timers.frame = setTimeout(() => this.showFrame(), wait);
  }

  /** @param {Game} game */
  #fetchArrangement(game) {
    const { saved } = game;
    const { view } = saved.shown;
    const hand = view.hand.join();
    const isWanted = view.gin_rummy || (rummyPart(view) && saved.hand.by === "melds");
    if (!isWanted || !hand || hand === this.#arranging || !isPlaying(saved) || isScoring(saved.shown) || isOver(saved))
      return;
    this.#arranging = hand;
    this.host.attempt(async () => {
      // A hand that is too large stays sorted by suit.
      const arrangement = await this.seat.arrange(view).catch(ignoring("INVALID_HAND"));
      if (this.#arranging !== hand) return;
      game.arrangement = arrangement;
      withMotion(saved.shown, () => this.draw());
    });
  }
}
