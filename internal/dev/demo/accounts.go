package demo

// account is a tenant's record.
type account struct {
	ID       string   `json:"-"`
	Name     string   `json:"name"`
	Contacts []string `json:"contacts"`
}

var accounts = []account{
	{bakery, "Juniper Bakery", []string{"ada@juniper-bakery.example"}},
	{bikeShop, "Halcyon Bikes", []string{"ops@halcyon-bikes.example", "noor@halcyon-bikes.example"}},
	{bookshop, "Foxglove Books", []string{"it@foxglove-books.example"}},
}
