#include "engine/repo/notices.hpp"

#include "core/notices/notices.hpp"
#include "policy/in_force.hpp"
#include "store/activity.hpp"

namespace mergebot::engine {
namespace {

/// Each channel has a lane of its own, so one that is down holds up nothing else.
struct SendNotice {
  static constexpr Kind kind{.name = "notice", .lane = {"notice", "channel"}, .ordered = true, .thread = "notices"};
  int number = 0;
  std::string channel;
  Audit entry;

  void fields(auto& each) {
    each("channel", channel);
    each("actor", entry.actor);
    each("action", entry.action);
    each("detail", entry.detail);
  }
};

Step send_notice(const NoticePorts& ports, const SendNotice& task, Run& run) {
  const auto& repo = ports.repo;
  const NoticeSubject subject{repo.remote.name, task.number, repo.query(store::pull_title, task.number),
                              task.number == 0 ? repo.url() : repo.pull_url(task.number)};
  ports.post(task.channel, notice_text(task.entry, subject));
  return run.done();
}

}  // namespace

void raise_notices(const Transaction& tx, int number, const Audit& entry) {
  if (!is_newsworthy(entry)) return;
  for (const auto& channel : channels_for(entry, policy::settings_of(tx.db, tx.repo))) {
    tx.schedule(SendNotice{number, channel, entry});
  }
}

Duties<NoticePorts> notice_duties() { return {{send_notice}}; }

}  // namespace mergebot::engine
