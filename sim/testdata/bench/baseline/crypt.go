package main

type calling int

const (
	paladin calling = iota
	barbarian
	evoker
	curate
	wight
	ghoul
	archer
)

type delver struct {
	calling                  calling
	hp, maxHP, ac, bonus     int
	dice, sides, plus        int
	dex, con                 int
	charges                  int // slots, mana or rages
	raging, paralysed, drain int // turns left; the last is a cooldown
}

var cryptUnits = [...]delver{
	{calling: paladin, hp: 44, maxHP: 44, ac: 18, bonus: 6, dice: 1, sides: 8, plus: 3, con: 2, charges: 2},
	{calling: barbarian, hp: 50, maxHP: 50, ac: 14, bonus: 6, dice: 1, sides: 12, plus: 3, dex: 2, con: 3, charges: 2},
	{calling: evoker, hp: 26, maxHP: 26, ac: 12, bonus: 6, dice: 2, sides: 10, dex: 2, charges: 2},
	{calling: curate, hp: 36, maxHP: 36, ac: 16, bonus: 5, dice: 1, sides: 6, plus: 2, con: 1, charges: 7},
	{calling: wight, hp: 75, maxHP: 75, ac: 15, bonus: 7, dice: 1, sides: 10, plus: 4, dex: 2},
	cryptGhoul, cryptGhoul, cryptGhoul, cryptArcher, cryptArcher,
}

var (
	cryptGhoul  = delver{calling: ghoul, hp: 38, ac: 12, bonus: 5, dice: 2, sides: 4, plus: 3, dex: 2}
	cryptArcher = delver{calling: archer, hp: 26, ac: 13, bonus: 5, dice: 1, sides: 6, plus: 2, dex: 3}
)

const delvers = 4

type cryptFight struct {
	random
	units    [len(cryptUnits)]delver
	standing [2]int
}

// crypt plays one fight of crypt.yaml. None comes near the round limit.
func crypt(r random) (outcome, int) {
	f := cryptFight{r, cryptUnits, [2]int{delvers, len(cryptUnits) - delvers}}
	for round := 1; ; round++ {
		var order [len(cryptUnits)]int // as in party
		n := 0
		for i := range f.units {
			if f.units[i].hp <= 0 {
				continue
			}
			key, at := (f.roll(20)+f.units[i].dex)*16+15-i, n
			for ; at > 0 && order[at-1] < key; at-- {
				order[at] = order[at-1]
			}
			order[at] = key
			n++
		}
		for _, key := range order[:n] {
			i := 15 - key&15
			switch u := &f.units[i]; {
			case u.hp <= 0:
			case i < delvers:
				if f.turn(u, f.units[delvers:], &f.standing[1]); f.standing[1] == 0 {
					return win, round
				}
			default:
				if f.turn(u, f.units[:delvers], &f.standing[0]); f.standing[0] == 0 {
					return loss, round
				}
			}
		}
	}
}

func (f *cryptFight) turn(u *delver, enemies []delver, left *int) {
	if u.calling == curate {
		u.charges = min(7, u.charges+1)
	}
	if u.paralysed > 0 {
		u.paralysed, u.raging = 0, max(u.raging-1, 0)
		return
	}
	switch u.calling {
	case paladin:
		if u.charges == 0 {
			f.cleave(u, enemies, left)
			break
		}
		u.charges--
		t := &enemies[0]
		for j := range enemies {
			if enemies[j].hp > t.hp {
				t = &enemies[j]
			}
		}
		if roll := f.roll(20); roll == 20 || roll+u.bonus >= t.ac {
			t.take(f.sum(4, 8)+u.plus, left)
		}
	case barbarian:
		if u.raging == 0 && u.charges > 0 {
			u.charges, u.raging = u.charges-1, 3
			break
		}
		f.cleave(u, enemies, left)
		u.raging = max(u.raging-1, 0)
	case evoker:
		if u.charges == 0 {
			f.attack(u, f.anyOf(enemies, *left), left)
			break
		}
		u.charges--
		blast := f.sum(4, 6)
		for j := range enemies {
			if t := &enemies[j]; t.hp > 0 && f.roll(20)+t.dex >= 14 {
				t.take(blast/2, left)
			} else if t.hp > 0 {
				t.take(blast, left)
			}
		}
	case curate:
		var t *delver
		for j := 0; u.charges >= 3 && j < delvers; j++ {
			if c := &f.units[j]; c.hp > 0 && 2*c.hp < c.maxHP && (t == nil || c.hp < t.hp) {
				t = c
			}
		}
		if t == nil {
			f.attack(u, f.anyOf(enemies, *left), left)
			break
		}
		u.charges, t.hp = u.charges-3, min(t.maxHP, t.hp+f.sum(2, 8)+3)
	case wight:
		if u.drain > 0 {
			u.drain--
			f.cleave(u, enemies, left)
			break
		}
		u.drain = 2
		if t := f.anyOf(enemies, *left); f.roll(20)+u.bonus >= t.ac-4*t.paralysed {
			t.take(f.sum(3, 6), left)
			u.hp = min(u.maxHP, u.hp+5)
		}
	case ghoul:
		if t := f.anyOf(enemies, *left); f.attack(u, t, left) && f.roll(20)+t.con < 10 {
			t.paralysed = 1
		}
	case archer:
		f.attack(u, f.anyOf(enemies, *left), left)
	}
}

func (f *cryptFight) sum(dice, sides int) (total int) {
	for range dice {
		total += f.roll(sides)
	}
	return total
}

func (f *cryptFight) anyOf(units []delver, standing int) *delver {
	for j, k := 0, f.below(standing); ; j++ {
		if units[j].hp > 0 {
			if k--; k < 0 {
				return &units[j]
			}
		}
	}
}

func (f *cryptFight) cleave(u *delver, enemies []delver, left *int) {
	var t *delver
	for blow := 0; blow < 2 && *left > 0; blow++ {
		if t == nil || t.hp <= 0 {
			t = nil
			for j := range enemies {
				if c := &enemies[j]; c.hp > 0 && (t == nil || c.hp < t.hp) {
					t = c
				}
			}
		}
		f.attack(u, t, left)
	}
}

func (f *cryptFight) attack(u, t *delver, left *int) (hit bool) {
	roll, dice, plus := f.roll(20), u.dice, u.plus
	if roll == 20 {
		dice *= 2
	} else if roll+u.bonus < t.ac-4*t.paralysed {
		return false
	}
	if u.raging > 0 {
		plus += 4
	}
	t.take(f.sum(dice, u.sides)+plus, left)
	return true
}

func (u *delver) take(damage int, left *int) {
	if u.raging > 0 {
		damage /= 2
	}
	if u.hp -= damage; u.hp <= 0 {
		*left--
	}
}
