package syntax

import (
	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// Script parses statements, one a line or with semicolons between them.
func Script(text string) ([]Statement, *Error) {
	p := newParser(text, true)
	body := p.statements()
	if p.at("}") {
		p.fail(p.token.At, "this } closes nothing")
	}
	return body, p.err
}

var assignments = map[name.Key]rules.Assign{
	"=": rules.Becomes, "+=": rules.Gains, "-=": rules.Loses, "*=": rules.Times, "/=": rules.Over,
}

func (p *parser) statements() []Statement {
	var body []Statement
	for p.token.class != end && !p.at("}") {
		if p.token.class == lineEnd || p.at(";") {
			p.next()
			continue
		}
		s := p.statement()
		body = append(body, s)
		if s.Form < If && p.token.class != end && p.token.class != lineEnd && !p.at(";") && !p.at("}") {
			p.endMissing()
		}
	}
	return body
}

func (p *parser) endMissing() {
	if p.at("if") {
		p.fail(p.token.At, "the condition comes first in a script; write if condition { ... }")
	}
	p.unexpected(`";" or a new line`)
}

func (p *parser) statement() Statement {
	s := Statement{At: p.token.At}
	switch {
	case p.accept("if"):
		s.Form, s.Value = If, p.formula(loosest)
		s.Body, s.Else = p.block(), p.otherwise()
	case p.accept("repeat"):
		s.Form, s.Value = Repeat, p.formula(loosest)
		s.Body = p.block()
	case p.accept("for"):
		s.Form, s.Subject = For, p.filtered()
		s.Body = p.block()
	case p.accept("let"):
		if p.token.class != word && p.token.class != dice {
			p.unexpected("a name")
		}
		s.Form, s.Subject = Let, &Expr{Kind: Name, At: p.token.At, Name: p.token.Word}
		p.next()
		if !p.accept("=") {
			p.unexpected(`"="`)
		}
		s.Value = p.assigned()
	case p.token.class == word:
		p.choosing = p.at("equip")
		s.Form, s.Subject = Command, p.named()
		p.choosing = false
		if assign, found := assignments[p.token.Key]; found {
			p.next()
			s.Form, s.Assign, s.Value = Assignment, assign, p.assigned()
		} else if key := s.Subject.Name.Key; key == "else" || key == "elif" {
			p.fail(s.At, "write else or else if straight after the } of an if")
		} else if key == "while" || key == "until" {
			p.fail(s.At, "a script has no %s; write repeat 10 { if condition { ... } }", key)
		} else if s.Subject.Kind == Name && operators[p.token.Key].power > loosest {
			p.fail(p.token.At, "a statement must do something; write = += -= *= or /= to change a value")
		}
	default:
		p.fail(s.At, "expected a statement, such as hp += 1 or damage(target, 3), but found %q", p.token.Text)
	}
	return s
}

func (p *parser) assigned() *Expr {
	p.skipLines()
	return p.formula(loosest)
}

func (p *parser) otherwise() []Statement {
	p.skipLines()
	if !p.accept("else") {
		return nil
	}
	if p.at("if") {
		return []Statement{p.statement()}
	}
	return p.block()
}

func (p *parser) block() []Statement {
	p.skipLines()
	opening := p.token.At
	if !p.at("{") && p.token.class == word && borrowed[p.token.Key] == "" && p.last.class != word {
		p.fail(opening, "put what is to be done in braces, as in if hp < 5 { leave }")
	} else if !p.accept("{") {
		p.unexpected(`"{"`)
	}
	p.descend()
	body := p.statements()
	p.depth--
	if !p.accept("}") {
		p.fail(opening, "this { is never closed; add }")
	}
	return body
}
