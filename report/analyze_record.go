package report

import "github.com/oddsmith/oddsmith/analysis"

// An analysisRecord is an analysis for programs. Units go by the names that the text gives them.
type analysisRecord struct {
	analysis.Origin
	analysis.Classic
	Even      bool            `json:"even"` // of the conservative figure
	Odds      analysis.Edge   `json:"simulated_odds"`
	OddsEven  bool            `json:"simulated_even"`
	Waves     int             `json:"waves"`
	Simulated analysis.Result `json:"simulated"`
	Players   string          `json:"players"` // as --players takes them
	Monsters  string          `json:"monsters"`
	Loose     []string        `json:"loose"`
	Pairings  []pairingRecord `json:"pairings"`
	AllRatios bool            `json:"all_ratios"`
	Ratios    []ratioRecord   `json:"ratios"`
}

type pairingRecord struct {
	Player  string  `json:"player"`
	Monster string  `json:"monster"`
	Ratio   float64 `json:"attack_ratio"`
	Extra   bool    `json:"extra"`
	Anomaly bool    `json:"anomaly"`
}

type ratioRecord struct {
	Player       string             `json:"player"`
	Monster      string             `json:"monster"`
	Ratio        float64            `json:"attack_ratio"`
	MonsterRatio float64            `json:"monster_attack_ratio"`
	Interval     *analysis.Estimate `json:"attack_ratio_interval,omitempty"` // only where it is sampled
	CannotHurt   []string           `json:"cannot_hurt"`                     // "player", "monster", both or neither
	Deals        analysis.Offense   `json:"player_attack"`
	Takes        analysis.Offense   `json:"monster_attack"`
}

func recordAnalysis(r *analysis.AnalyzeResult, names []string) analysisRecord {
	record := analysisRecord{
		Origin: r.Origin, Classic: r.Classic, Even: r.Classic.Conservative.Even(), Simulated: r.Simulated,
		Players: r.Frozen.Players, Monsters: r.Monsters, Loose: r.Loose, AllRatios: r.AllRatios,
		Odds: r.Odds(), OddsEven: r.Odds().Even(), Waves: r.Waves,
	}
	for _, p := range r.Classic.Pairings {
		record.Pairings = append(record.Pairings, pairingRecord{
			names[p.Player], names[p.Monster], p.Ratio, p.Extra, p.Anomaly(),
		})
	}
	for _, p := range r.Ratios {
		ratio := ratioRecord{
			Player: names[p.Player], Monster: names[p.Monster],
			Ratio: p.Ratio.Value, MonsterRatio: p.Reversed().Ratio.Value, Deals: p.Deals, Takes: p.Takes,
		}
		if p.Sampled {
			ratio.Interval = &p.Ratio
		}
		if !p.Deals.Hurts() {
			ratio.CannotHurt = append(ratio.CannotHurt, "player")
		}
		if !p.Takes.Hurts() {
			ratio.CannotHurt = append(ratio.CannotHurt, "monster")
		}
		record.Ratios = append(record.Ratios, ratio)
	}
	return record
}
