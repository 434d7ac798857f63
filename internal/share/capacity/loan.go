package capacity

// Loan is a part of a capacity for something whose size is known only once it has been made.
// A nil loan, or one from no capacity, counts nothing. It is not for concurrent use.
type Loan struct {
	From *Capacity

	claim     Claim
	overdrawn bool
}

// Take counts an amount if it fits, or if it is no more than sure. So that every tenant
// can get on, each may also have one loan at a time that does not fit.
func (l *Loan) Take(tenant string, amount, sure int64) bool {
	if l == nil || l.From == nil {
		return true
	}
	c, claim := l.From, Claim{Tenant: tenant, Amount: amount}
	c.mu.Lock()
	defer c.mu.Unlock()
	if amount > sure && amount > c.room(claim) {
		if c.overdrawn[tenant] {
			return false
		}
		c.overdrawn[tenant], l.overdrawn = true, true
	}
	c.add(tenant, amount)
	l.claim = claim
	return true
}

// Repay gives back what was taken, if anything was.
func (l *Loan) Repay() {
	if l.claim.Amount == 0 {
		return
	}
	if l.overdrawn {
		l.From.mu.Lock()
		delete(l.From.overdrawn, l.claim.Tenant)
		l.From.mu.Unlock()
	}
	l.From.Give(l.claim.Tenant, l.claim.Amount)
	l.claim, l.overdrawn = Claim{}, false
}
