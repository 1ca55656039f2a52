// Package protocol has what the workbench's page and its server say to each other. page/src/protocol.ts explains
// each type, and a test holds the two together. It depends on no other package of the project.
package protocol

type Nothing struct{}

// A Link is an address to GET, with the token in it.
type Link string

type Failure struct {
	Message  string    `json:"message"`
	Problems []Problem `json:"problems"`
}

type Problem struct {
	Message string `json:"message"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
}

type State struct {
	Revision    int       `json:"revision"`
	Folder      string    `json:"folder"`
	Files       []string  `json:"files"`
	Starters    []Entry   `json:"starters"`
	UploadLimit int       `json:"uploadLimit"`
	Commands    []Command `json:"commands"`
	Game        *Game     `json:"game,omitzero"`
}

type Entry struct {
	Name  string `json:"name"`
	About string `json:"about"`
}

type OpenRequest struct {
	File    string `json:"file,omitzero"`
	Starter string `json:"starter,omitzero"`
}

type Game struct {
	File                string     `json:"file"`
	Unsaved             bool       `json:"unsaved"`
	Files               []GameFile `json:"files"`
	Problems            []Problem  `json:"problems"`
	Warnings            []Problem  `json:"warnings"`
	Changes             []Change   `json:"changes"`
	Conflicts           []string   `json:"conflicts"`
	Notice              string     `json:"notice"`
	Baseline            string     `json:"baseline"`
	DiffersFromBaseline bool       `json:"differsFromBaseline"`
	Outline             Outline    `json:"outline"`
}

type GameFile struct {
	Name   string `json:"name"`
	Text   bool   `json:"text"`
	Rules  bool   `json:"rules"`
	Edited bool   `json:"edited"`
}

type Outline struct {
	Name       string      `json:"name"`
	About      string      `json:"about"`
	Encounters []Entry     `json:"encounters"`
	Params     []Param     `json:"params"`
	Figures    []Entry     `json:"figures"`
	Units      []string    `json:"units"`
	Stats      []string    `json:"stats"`
	Tags       []string    `json:"tags"`
	Groups     []Group     `json:"groups"`
	Choices    []string    `json:"choices"`
	Variants   []string    `json:"variants"`
	Goals      []Entry     `json:"goals"`
	Knobs      []string    `json:"knobs"`
	Studies    []KeptStudy `json:"studies"`
}

type Param struct {
	Name  string `json:"name"`
	Value string `json:"value"`
	Range string `json:"range"`
}

type Group struct {
	Name    string   `json:"name"`
	Options []string `json:"options"`
}

type KeptStudy struct {
	Title string       `json:"title"`
	About string       `json:"about"`
	Study StudyRequest `json:"study"`
}

type Change struct {
	ID     int    `json:"id"`
	Label  string `json:"label"`
	Path   string `json:"path"`
	File   string `json:"file"`
	Before string `json:"before"`
	After  string `json:"after"`

	Everywhere bool `json:"everywhere"`
}

type UndoRequest struct {
	IDs []int `json:"ids"`
}

type ResolveRequest struct {
	Keep string `json:"keep"`
}

type Upload struct {
	ID       string         `json:"id"`
	Name     string         `json:"name"`
	Tabs     []string       `json:"tabs"`
	Tab      string         `json:"tab"`
	Into     string         `json:"into"`
	Intos    []string       `json:"intos"`
	Columns  []UploadColumn `json:"columns"`
	Rows     [][]string     `json:"rows"`
	RowCount int            `json:"rowCount"`
	Keys     []string       `json:"keys"`
	Entry    string         `json:"entry"`
	Problems []Problem      `json:"problems"`
}

type UploadColumn struct {
	Title string `json:"title"`
	Key   string `json:"key"`
}

type ImportRequest struct {
	ID      string         `json:"id"`
	Tab     string         `json:"tab"`
	Into    string         `json:"into"`
	Columns []UploadColumn `json:"columns"`
}

type TableRequest struct {
	Kind string `json:"kind"`
}

type Table struct {
	Revision int      `json:"revision"`
	Columns  []string `json:"columns"`
	Rows     []Row    `json:"rows"`
	CSV      Link     `json:"csv"`
}

type Row struct {
	Name      string            `json:"name"`
	Group     string            `json:"group"`
	Path      string            `json:"path"`
	File      string            `json:"file"`
	Cells     []string          `json:"cells"`
	Inherited map[string]string `json:"inherited,omitzero"`
}

type Setting struct {
	Path  string `json:"path"`
	Value string `json:"value"`
}

type EditRequest struct {
	Set        []Setting `json:"set"`
	Everywhere bool      `json:"everywhere,omitzero"`
}

type TextRequest struct {
	File string `json:"file"`
}

type Text struct {
	Revision int    `json:"revision"`
	Text     string `json:"text"`
	Version  string `json:"version"`
}

type WriteRequest struct {
	File    string `json:"file"`
	Text    string `json:"text"`
	Version string `json:"version"`
}

type Words struct {
	Words []Word `json:"words"`
}

type Word struct {
	Text  string `json:"text"`
	Kind  string `json:"kind"`
	About string `json:"about"`
}
