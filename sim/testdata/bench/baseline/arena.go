package main

// Time is in quarters of a round. The first four are the players.
type gladiator struct {
	hp, maxHP, atk, armor, delay int
	next, mana, shield           int
	burning, hasted              int // turns left
}

const (
	knight = iota
	vampire
	ranger
	acolyte
	troll
	berserker
	witch
	bomber
)

var gladiators = [...]gladiator{
	knight:    {hp: 110, maxHP: 110, atk: 8, armor: 3, delay: 5, next: 5},
	vampire:   {hp: 70, maxHP: 70, atk: 9, armor: 1, delay: 4, next: 4},
	ranger:    {hp: 50, maxHP: 50, atk: 8, delay: 3, next: 3},
	acolyte:   {hp: 55, maxHP: 55, atk: 4, delay: 4, next: 4},
	troll:     {hp: 120, maxHP: 120, atk: 9, armor: 1, delay: 6, next: 6},
	berserker: {hp: 85, maxHP: 85, atk: 6, delay: 4, next: 4},
	witch:     {hp: 60, maxHP: 60, atk: 6, delay: 4, next: 4},
	bomber:    {hp: 55, maxHP: 55, atk: 7, delay: 3, next: 3},
}

const never = 1 << 30

type arenaFight struct {
	random
	units    [len(gladiators)]gladiator
	standing [2]int
}

// arena plays one fight of arena.yaml. None comes near the round limit, and a draw counts as a loss.
func arena(r random) (outcome, int) {
	f := arenaFight{r, gladiators, [2]int{4, 4}}
	first := 4 * f.below(2) // which side wins ties
	for {
		soonest := never << 3
		for place := range f.units {
			soonest = min(soonest, f.units[place^first].next<<3|place)
		}
		i, now := soonest&7^first, soonest>>3
		f.turn(i, now)
		if f.standing[0] == 0 {
			return loss, (now + 3) / 4
		} else if f.standing[1] == 0 {
			return win, (now + 3) / 4
		}
	}
}

func (f *arenaFight) turn(i, now int) {
	u, enemies, wasHasted := &f.units[i], 4-i&4, f.units[i].hasted > 0
	if i == troll {
		u.hp = min(u.maxHP, u.hp+4)
	}
	if u.burning > 0 {
		u.burning--
		if f.damage(i, witch, 3, false); u.hp <= 0 {
			return
		}
	}
	if wasHasted {
		u.hasted--
	}
	switch {
	case i == witch && u.mana >= 4:
		u.mana -= 4
		for t := range 4 {
			if f.units[t].hp > 0 {
				f.damage(t, i, u.atk, false)
				f.units[t].burning = 2
			}
		}
	case i == acolyte && u.mana >= 3:
		u.mana -= 3
		f.units[f.weakest(0)].shield += 15
	default:
		f.strike(i, enemies)
	}
	if i == acolyte {
		u.mana++
	}
	if u.hp > 0 {
		u.next = now + u.delay - min(u.hasted, 1)
	}
}

func (f *arenaFight) weakest(from int) int {
	best, hp := 0, never
	for t := from; t < from+4; t++ {
		if own := f.units[t].hp; own > 0 && own < hp {
			best, hp = t, own
		}
	}
	return best
}

func (f *arenaFight) strike(i, enemies int) {
	u, t, snipes := &f.units[i], enemies, i == ranger || i == bomber
	if snipes {
		t = f.weakest(enemies)
	} else {
		for k := f.below(f.standing[enemies/4]); k > 0 || f.units[t].hp <= 0; t++ {
			if f.units[t].hp > 0 {
				k--
			}
		}
	}
	if !f.chance(0.9) {
		return
	}
	dealt := f.damage(t, i, max(1, u.atk+f.roll(6)-f.units[t].armor), !snipes)
	if i == vampire && u.hp > 0 {
		u.hp = min(u.maxHP, u.hp+dealt/3)
	} else if i == witch {
		u.mana++
	}
}

func (f *arenaFight) damage(t, dealer, amount int, struck bool) int {
	u := &f.units[t]
	if u.hp <= 0 {
		return 0
	}
	blocked := min(u.shield, amount)
	u.shield, amount = u.shield-blocked, amount-blocked
	u.hp -= amount
	if amount > 0 && t == knight && struck {
		f.damage(dealer, t, 2, false)
	} else if amount > 0 && t == berserker {
		u.atk = min(u.atk+1, 14)
	}
	if u.hp <= 0 {
		if t == bomber {
			f.damage(dealer, t, 15, false)
		}
		u.next = never
		f.standing[t/4]--
		if dealer == ranger {
			f.units[ranger].hasted = 2
		}
	}
	return amount
}
