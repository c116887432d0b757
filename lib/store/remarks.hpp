#pragma once

#include "core/model/pull.hpp"
#include "store/db.hpp"

namespace mergebot::store {

/// A comment or a review: something that can hold commands.
struct Remark {
  bool is_review = false;
  std::int64_t forge_id = 0;
  int number = 0;
  std::string author;
  std::string body;
  std::string url;
  Sha reviewed_commit;
  Instant written_at;
  bool edited = false;
};

/// Its id, or nothing if it has been seen before, or may have been before a backup was restored.
[[nodiscard]] std::optional<std::int64_t> add_remark(Db& db, RepoId repo, const Remark& added);
[[nodiscard]] Remark remark(Db& db, std::int64_t id);

// Replies to people without write access are counted, to keep them from using up the bot's allowance.
void add_outsider_reply(Db& db, std::string_view login, Instant now);
[[nodiscard]] int outsider_replies_since(Db& db, std::string_view login, Instant since);

}  // namespace mergebot::store
