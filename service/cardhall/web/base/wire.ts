// The protos' messages as the server's JSON has them. `npm run lint` generates what this imports.

import type { Message, MessageShape } from "@bufbuild/protobuf";
import type * as common from "../../../../dist/protos/cardhall/v1/common_pb";
import type * as explanation from "../../../../dist/protos/cardhall/v1/explanation_pb";
import type * as record from "../../../../dist/protos/cardhall/v1/record_pb";
import type * as service from "../../../../dist/protos/cardhall/v1/service_pb";
import type * as state from "../../../../dist/protos/cardhall/v1/state_pb";
import type * as tables from "../../../../dist/protos/cardhall/v1/tables_pb";

export type { JsonValue } from "@bufbuild/protobuf";

/** A field's name in its .proto file. */
type Snake<Name> = Name extends "rummy500"
  ? "rummy_500"
  : Name extends `${infer First}${infer Rest}`
    ? `${First extends Lowercase<First> ? First : `_${Lowercase<First>}`}${Snake<Rest>}`
    : Name;

/** Proto3 lets any message be missing. The server leaves out only these. */
type Seldom = "outcome" | "lastRound" | "result" | "explanation" | "game" | "next" | "knownBySeat" | "start";
type Fields<T> = Exclude<keyof T, keyof Message | (T extends { table: { case: unknown } } ? "table" : never)>;
type IsOptional<T, Name extends keyof T> = undefined extends T[Name]
  ? NonNullable<T[Name]> extends Message
    ? Name extends Seldom
      ? true
      : false
    : true
  : false;
/** The members of a oneof stand beside the other fields. */
type Oneof<T> = T extends { table: infer Member extends { case: unknown; value?: unknown } }
  ? { [Each in Member as Snake<Each["case"]> & string]?: Wire<Each["value"]> }
  : unknown;

type Wire<T> = T extends (infer Item)[]
  ? Wire<Item>[]
  : T extends Message
    ? {
        [Name in Fields<T> as IsOptional<T, Name> extends true ? never : Snake<Name> & string]: Wire<
          NonNullable<T[Name]>
        >;
      } & {
        [Name in Fields<T> as IsOptional<T, Name> extends true ? Snake<Name> & string : never]?: Wire<T[Name]>;
      } & Oneof<T>
    : T;

/** A request may leave out any field. */
type Request<T> = T extends (infer Item)[]
  ? Request<Item>[]
  : T extends object
    ? { [Name in keyof T]?: Request<T[Name]> }
    : T;

export type Event = Wire<common.Event>;
export type Meld = Wire<common.Meld>;
export type Options = Wire<common.Options>;
export type RoundResult = Wire<common.RoundResult>;
export type SeatMove = Wire<common.SeatMove>;
export type SeatResult = Wire<common.SeatResult>;
export type Explanation = Wire<explanation.Explanation>;
export type Reason = Wire<explanation.Reason>;
export type RoundExplanation = Wire<explanation.RoundExplanation>;
export type Term = Wire<explanation.Term>;
export type TrickExplanation = Wire<explanation.TrickExplanation>;
export type Working = Wire<explanation.Working>;
export type Luck = Wire<record.Luck>;
export type Stroke = Wire<record.Stroke>;
export type Observation = Wire<state.Observation>;
export type Pile = Wire<state.Pile>;
export type View = Wire<state.View>;
export type Arrangement = Wire<service.ArrangeHandResponse>;
export type Attempt = Wire<service.Attempt>;
export type GameInfo = Wire<service.GameInfo>;
export type Hint = Wire<service.SuggestMoveResponse>;
export type OptionInfo = Wire<service.OptionInfo>;
export type Position = Wire<service.Position>;
/** A game that the browser keeps, or has stored, may have only the first fields. */
export type Player = Pick<Wire<tables.Seat>, "name" | "bot" | "joined" | "resigned" | "timeouts"> &
  Partial<Wire<tables.Seat>>;
export type WatchRequest = Request<Wire<tables.WatchRequest>>;
export type WatchResponse = Wire<tables.WatchResponse>;

type Methods<Service extends string, Described extends { method: object }> = {
  [Name in keyof Described["method"] & string as `${Service}/${Capitalize<Name>}`]: Described["method"][Name];
};
type Calls = Methods<"EngineService", typeof service.EngineService> &
  Methods<"TableService", typeof tables.TableService>;

/** Such as "EngineService/StartGame". */
export type CallName = keyof Calls;
export type RequestOf<Name extends CallName> = Request<Wire<MessageShape<Calls[Name]["input"]>>>;
export type ResponseOf<Name extends CallName> = Wire<MessageShape<Calls[Name]["output"]>>;
