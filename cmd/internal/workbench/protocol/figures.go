package protocol

type Estimate struct {
	Value    float64 `json:"value"`
	Low      float64 `json:"low"`
	High     float64 `json:"high"`
	Text     string  `json:"text"`
	Margin   string  `json:"margin"`
	Interval string  `json:"interval"`
}

type CommandLine struct {
	Text string `json:"text"`
	Note string `json:"note"`
}

type GridRequest struct {
	Encounters []string `json:"encounters"`
	Path       string   `json:"path"`
	Range      string   `json:"range"`
	Figure     string   `json:"figure"`
	Skill      string   `json:"skill"`
	Fights     int64    `json:"fights"`
	Seed       uint64   `json:"seed"`
}

type GridFrame struct {
	Revision  int           `json:"revision"`
	Done      bool          `json:"done"`
	Progress  float64       `json:"progress"`
	Failure   *Failure      `json:"failure,omitzero"`
	Label     string        `json:"label"`
	Rate      bool          `json:"rate"`
	Values    []string      `json:"values"`
	Rows      []GridRow     `json:"rows"`
	Goals     []GoalVerdict `json:"goals"`
	Command   CommandLine   `json:"command"`
	Downloads []Download    `json:"downloads"`
}

type GridRow struct {
	Encounter string     `json:"encounter"`
	Own       string     `json:"own"`
	Cells     []GridCell `json:"cells"`
}

type GridCell struct {
	Fights     int64     `json:"fights"`
	Figure     *Estimate `json:"figure,omitzero"`
	Difference *Estimate `json:"difference,omitzero"`
	Real       bool      `json:"real"`
	Band       *Band     `json:"band,omitzero"`
}

type Band struct {
	Goal    string  `json:"goal"`
	Low     float64 `json:"low"`
	High    float64 `json:"high"`
	Text    string  `json:"text"`
	Side    string  `json:"side"`
	Binding bool    `json:"binding"`
}

type GoalVerdict struct {
	Name    string `json:"name"`
	Verdict string `json:"verdict"`
	Text    string `json:"text"`
}

type FightRequest struct {
	Encounter string    `json:"encounter"`
	Set       []Setting `json:"set"`
	Skill     string    `json:"skill"`
	Find      string    `json:"find"`
	Seed      uint64    `json:"seed"`
}

type Fight struct {
	Revision int         `json:"revision"`
	Found    bool        `json:"found"`
	Summary  string      `json:"summary"`
	Command  CommandLine `json:"command"`
	Board    *Board      `json:"board,omitzero"`
	Fighters []Fighter   `json:"fighters"`
	Steps    []Step      `json:"steps"`
}

type Board struct {
	Width     int       `json:"width"`
	Height    int       `json:"height"`
	Obstacles []Square  `json:"obstacles"`
	Terrain   []Terrain `json:"terrain"`
}

type Square struct {
	X int `json:"x"`
	Y int `json:"y"`
}

type Terrain struct {
	Letter  string   `json:"letter"`
	About   string   `json:"about"`
	Squares []Square `json:"squares"`
}

type Fighter struct {
	Name   string   `json:"name"`
	Side   string   `json:"side"`
	Traits []string `json:"traits"`
}

type Step struct {
	Label     string      `json:"label"`
	Sentences []string    `json:"sentences"`
	Actor     int         `json:"actor"`
	Target    int         `json:"target"`
	Units     []UnitState `json:"units"`
}

type UnitState struct {
	HP       float64  `json:"hp"`
	MaxHP    float64  `json:"maxHp"`
	State    string   `json:"state"`
	Statuses []string `json:"statuses"`
	Stats    []string `json:"stats"`
	Square   *Square  `json:"square,omitzero"`
}

type Command struct {
	Name    string `json:"name"`
	Summary string `json:"summary"`
	Flags   []Flag `json:"flags"`
}

type Flag struct {
	Name       string `json:"name"`
	Kind       string `json:"kind"`
	Usage      string `json:"usage"`
	Repeatable bool   `json:"repeatable"`
	Shared     bool   `json:"shared"`
}

type StudyRequest struct {
	Command   string      `json:"command"`
	Encounter string      `json:"encounter"`
	Flags     []FlagValue `json:"flags"`
	Baseline  bool        `json:"baseline,omitzero"`
}

type FlagValue struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

type StudyFrame struct {
	Done     bool     `json:"done"`
	Fights   int64    `json:"fights"`
	Progress float64  `json:"progress"`
	Failure  *Failure `json:"failure,omitzero"`
	Result   *Result  `json:"result,omitzero"`
}

type Result struct {
	ID        string        `json:"id"`
	Revision  int           `json:"revision"`
	Title     string        `json:"title"`
	Subtitle  string        `json:"subtitle"`
	Reached   bool          `json:"reached"`
	Blocks    []Block       `json:"blocks"`
	Warnings  []Problem     `json:"warnings"`
	Command   CommandLine   `json:"command"`
	Downloads []Download    `json:"downloads"`
	Parties   []Party       `json:"parties"`
	Proposals []Proposal    `json:"proposals"`
	Goals     []GoalVerdict `json:"goals"`
}

type Download struct {
	Label string `json:"label"`
	Link  Link   `json:"link"`
}

type Block struct {
	Kind    string   `json:"kind"`
	Text    string   `json:"text,omitzero"`
	Depth   int      `json:"depth,omitzero"`
	Level   string   `json:"level,omitzero"`
	Columns []string `json:"columns,omitzero"`
	Rows    [][]Cell `json:"rows,omitzero"`
	CSV     Link     `json:"csv,omitzero"`
	SVG     Link     `json:"svg,omitzero"`
	Dark    Link     `json:"dark,omitzero"`
	PNG     Link     `json:"png,omitzero"`
	Blocks  []Block  `json:"blocks,omitzero"`
}

type Cell struct {
	Text     string   `json:"text"`
	Margin   string   `json:"margin,omitzero"`
	Interval string   `json:"interval,omitzero"`
	Order    *float64 `json:"order,omitzero"`
}

type Party struct {
	Encounter string   `json:"encounter"`
	Text      string   `json:"text"`
	Win       Estimate `json:"win"`
	Reached   bool     `json:"reached"`
}

type Proposal struct {
	Path string `json:"path"`
	From string `json:"from"`
	To   string `json:"to"`
}

type TakeRequest struct {
	Result string `json:"result"`
	Party  int    `json:"party"`
}

type KeepRequest struct {
	Title string       `json:"title"`
	About string       `json:"about"`
	Study StudyRequest `json:"study"`
}
