package rules

// Walk visits a formula's nodes, parents first. A nil formula has none.
func Walk(e *Expr, visit func(*Expr)) {
	if e == nil {
		return
	}
	visit(e)
	for _, arg := range e.Args {
		Walk(arg, visit)
	}
}

// Find returns the first node, in the order of Walk, that passes a test, or nil.
func (e *Expr) Find(test func(*Expr) bool) *Expr {
	if e == nil || test(e) {
		return e
	}
	for _, arg := range e.Args {
		if found := arg.Find(test); found != nil {
			return found
		}
	}
	return nil
}

// Walk visits a script's statements. A nil script has none.
func (s *Script) Walk(visit func(*Statement)) {
	if s != nil {
		WalkStatements(s.Body, visit)
	}
}

// WalkStatements visits statements and those nested in them.
func WalkStatements(body []Statement, visit func(*Statement)) {
	for i := range body {
		visit(&body[i])
		WalkStatements(body[i].Body, visit)
		WalkStatements(body[i].Else, visit)
	}
}
