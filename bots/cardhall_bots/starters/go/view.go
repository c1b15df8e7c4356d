package main

// Message is any line from the referee. A pointer is nil where its field is left out.
type Message struct {
	Type    string   `json:"type"`
	ID      *int     `json:"id"`
	BotSeed int64    `json:"bot_seed"`
	TimeMs  int      `json:"time_ms"`
	View    View     `json:"view"`
	Events  []Event  `json:"events"`
	Legal   []string `json:"legal"`
	Scores  []int    `json:"scores"`
	Places  []int    `json:"places"`
}

// View is all that your seat sees and recalls. Lists of scores, sizes and so on go by seat.
type View struct {
	Game        string         `json:"game"`
	Options     map[string]any `json:"options"`
	Seat        int            `json:"seat"`
	Step        int            `json:"step"`
	Round       int            `json:"round"`
	Dealer      int            `json:"dealer"`
	Scores      []int          `json:"scores"`
	RoundsWon   []int          `json:"rounds_won"`
	ActingSeats []int          `json:"acting_seats"`
	Hand        []string       `json:"hand"`
	HandSizes   []int          `json:"hand_sizes"`
	LastRound   map[string]any `json:"last_round"`
	GinRummy    *Table         `json:"gin_rummy"`
	Rummy       *Table         `json:"rummy"`
	Rummy500    *Table         `json:"rummy_500"`
	Sipa        *Table         `json:"sipa"`
	Syncd       *Table         `json:"syncd"`
	Plugin      *Plugin        `json:"plugin"`
}

// Plugin is the part of the view for a game from another package. Its rules page describes the data.
type Plugin struct {
	Data  map[string]any `json:"data"`
	Piles []struct {
		Name     string   `json:"name"`
		Cards    []string `json:"cards"`
		FaceDown int      `json:"face_down"`
		Seat     *int     `json:"seat"`
	} `json:"piles"`
}

// Table gives the part of the view that is named for its game.
func (v *View) Table() *Table {
	for _, table := range []*Table{v.GinRummy, v.Rummy, v.Rummy500, v.Sipa, v.Syncd} {
		if table != nil {
			return table
		}
	}
	return &Table{}
}

// Table has the fields of every game. Each game fills in its own.
type Table struct {
	Phase          string   `json:"phase"`
	TurnsPlayed    int      `json:"turns_played"`
	StockSize      int      `json:"stock_size"`
	Discards       []string `json:"discards"`
	Taken          string   `json:"taken"`
	Known          []Cards  `json:"known"`
	KnockLimit     int      `json:"knock_limit"`
	Doubled        bool     `json:"doubled"`
	Discarded      []Cards  `json:"discarded"`
	Declined       []Cards  `json:"declined"`
	Melds          []Meld   `json:"melds"`
	Opened         []bool   `json:"opened"`
	ReshufflesUsed int      `json:"reshuffles_used"`
	Reshuffled     []string `json:"reshuffled"`
	Melded         []int    `json:"melded"`
	Dug            string   `json:"dug"`
	Lead           string   `json:"lead"`
	Tricks         []Trick  `json:"tricks"`
	Lacks          []string `json:"lacks"`
	Bars           []int    `json:"bars"`
	TrumpCard      string   `json:"trump_card"`
	CenterSize     int      `json:"center_size"`
	Bids           []int    `json:"bids"`
	TricksWon      []int    `json:"tricks_won"`
}

// Cards is one seat's list.
type Cards struct {
	Cards []string `json:"cards"`
}

// Meld lies on the table. Each of its cards has an owner.
type Meld struct {
	Cards  []string `json:"cards"`
	Owners []int    `json:"owners"`
}

// Trick has Leader and Reply in SIPA, and Cards in Sync'd.
type Trick struct {
	Lead   string   `json:"lead"`
	Leader int      `json:"leader"`
	Reply  string   `json:"reply"`
	Cards  []string `json:"cards"`
	Winner *int     `json:"winner"`
}

// Event is one thing that happened.
type Event struct {
	Step    int            `json:"step"`
	Kind    string         `json:"kind"`
	Seat    *int           `json:"seat"`
	Card    string         `json:"card"`
	Cards   []string       `json:"cards"`
	Number  *int           `json:"number"`
	Result  map[string]any `json:"result"`
	Outcome map[string]any `json:"outcome"`
}
