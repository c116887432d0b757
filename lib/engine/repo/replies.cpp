#include "engine/repo/replies.hpp"

#include <string>
#include <utility>
#include <variant>

#include "engine/repo/outbox.hpp"

namespace mergebot::engine {
namespace {

constexpr int outsider_replies_an_hour = 20;

}  // namespace

void answer(const Transaction& tx, const Invocation& invocation, Effects effects) {
  const auto& commenter = invocation.commenter;
  if (commenter.role < Role::write) {
    const auto an_hour_ago = tx.now - std::chrono::hours(1);
    std::erase_if(effects, [&](const Effect& effect) {
      if (std::holds_alternative<ThumbsUp>(effect)) {
        return store::outsider_replies_since(tx.db, commenter.login, an_hour_ago) >= outsider_replies_an_hour;
      }
      if (!std::holds_alternative<PostComment>(effect)) return false;
      if (store::outsider_replies_since(tx.db, commenter.login, an_hour_ago) >= outsider_replies_an_hour) return true;
      store::add_outsider_reply(tx.db, commenter.login, tx.now);
      return false;
    });
  }
  emit(tx, invocation.remark.number, effects);
}

Step reply(const Invocation& invocation, std::string text) {
  return invocation.run.done([&](const Transaction& tx) { answer(tx, invocation, {PostComment{std::move(text)}}); });
}

Step refuse(const Invocation& invocation, const std::string& text) {
  Effects effects{Audit{invocation.commenter.login, "refused", text}};
  if (!invocation.run.repo().observing()) effects.emplace_back(PostComment{text});
  return invocation.run.done([&](const Transaction& tx) { answer(tx, invocation, effects); });
}

}  // namespace mergebot::engine
