package dashboard

import (
	"example.com/postrider/delivery/resend"
	"example.com/postrider/web/pages"
	"example.com/postrider/web/site"
)

func bulkView(bulk pages.Bulk) site.Page {
	return site.Page{Template: "bulk", Title: "Confirm", Data: bulk}
}

func recoveryView(recovery pages.Recovery) site.Page {
	return site.Page{Template: "recover", Title: "Recover an endpoint", Data: recovery}
}

var runTitles = map[resend.Kind]string{
	resend.KindResend: "Bulk resend", resend.KindRecover: "Recovery", resend.KindDiscard: "Bulk discard",
	resend.KindRecall: "Recall", resend.KindErase: "Erasure",
}

func runView(run pages.Run) site.Page {
	if run.Kind == resend.KindRecall {
		return site.Page{Template: "run_recall", Title: runTitles[run.Kind], Data: run}
	}
	return site.Page{Template: "run", Title: runTitles[run.Kind], Data: run}
}

func runsView(list pages.RunList) site.Page {
	return site.Page{Template: "runs", Title: "Bulk actions", Data: list}
}
