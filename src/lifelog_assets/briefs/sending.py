"""Making the briefs that are due, and announcing each once."""

from datetime import datetime

from lifelog_assets.briefs.due import DueBrief, due_briefs, is_unsent
from lifelog_core.errors import LifelogError
from lifelog_recall.briefs import DEFAULT_BUDGET, meeting_brief
from lifelog_recall.briefs.morning import morning_brief
from lifelog_recall.graph.fact_views import FactPresenter
from lifelog_resources.catalog.pending import pending_days
from lifelog_resources.home import Home
from lifelog_resources.notifications import channels, link_to
from lifelog_resources.storage.sent_notifications import Delivery, changing_deliveries


def send_due_briefs(home: Home, moment: datetime) -> int:
    """Gives how many were announced somewhere."""
    return sum(_send(home, due, moment) for due in due_briefs(home, moment))


def _send(home: Home, due: DueBrief, moment: datetime) -> bool:
    notification = _notification(home, due)
    # It is recorded first, so that a run which is killed while it sends does not send twice.
    with changing_deliveries(home) as deliveries:
        if not is_unsent(earlier := deliveries.get(due.key), moment):
            return False
        delivery = deliveries[due.key] = Delivery(
            tried_at=moment.timestamp(), tries=earlier.tries + 1 if earlier else 1
        )
        delivery.was_early = not notification and bool(pending_days(home))
    if not notification:
        return False
    only = earlier.failed if earlier and not earlier.was_early else None
    ways = {name: send for name, send in channels(home).items() if only is None or name in only}
    delivery.channels = len(ways)
    for name, send in ways.items():
        try:
            send(*notification)
        except LifelogError as error:
            delivery.failed[name] = str(error)
    with changing_deliveries(home) as deliveries:
        deliveries[due.key] = delivery
    return len(delivery.failed) < len(ways)


def _notification(home: Home, due: DueBrief) -> tuple[str, str] | None:
    """Its title and body, or None if there is nothing to say. That a meeting takes place is not enough."""
    presenter = FactPresenter(home)
    if due.meeting:
        brief, link = meeting_brief(presenter, due.meeting), link_to(home, f"/brief/{due.meeting.episode.id}")
        title = presenter.say(
            "A brief for your {} meeting is ready", presenter.names.clock.shown(due.meeting.episode.started_at)[11:16]
        )
    else:
        brief, link = morning_brief(presenter, DEFAULT_BUDGET), link_to(home, "/")
        title = presenter.say("Your morning brief is ready")
    if all(section.name == "when" for section in brief.sections):
        return None
    if not home.settings.notify_details:
        return title, link
    sections = (
        "\n".join([section.heading, *(f"- {item.text}" for item in section.items)]) for section in brief.sections
    )
    return brief.title, "\n\n".join([link, *sections])
