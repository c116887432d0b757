#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <type_traits>
#include <vector>

#include "store/db.hpp"

namespace mergebot::store {

enum class Durability {
  on_disk,
  /// A power cut may undo it, whole, until the next write that is `on_disk`. For work that would simply be done again.
  deferred
};

/// The database: one writer at a time, and readers beside it. Thread-safe, and other processes may open it too.
/// The other headers of this folder hold the queries, one table or so each.
class Store {
 public:
  /// Creates or upgrades the file. Throws InputError, having changed nothing, if it is not a database of ours, or is
  /// from a newer release.
  explicit Store(std::filesystem::path file);

  /// `work` sees one snapshot.
  template <typename Work>
  auto read(Work work) {
    return returning([this](const Body& body) { in_snapshot(body); }, work);
  }

  /// On disk when this returns. If `work` throws, nothing has changed. `work` must not call write().
  template <typename Work>
  auto write(Work work, Durability durability = Durability::on_disk) {
    return returning([&](const Body& body) { in_transaction(body, durability); }, work);
  }

  /// `listener` is called after each write of this process that has changed a task.
  void on_tasks_changed(std::function<void()> listener);

 private:
  using Body = std::function<void(Db&)>;

  template <typename Run, typename Work>
  static auto returning(const Run& run, Work& work) {
    using Result = std::invoke_result_t<Work&, Db&>;
    if constexpr (std::is_void_v<Result>) {
      run(std::ref(work));
    } else {
      std::optional<Result> result;
      run([&](Db& db) { result.emplace(work(db)); });
      return Result(std::move(*result));
    }
  }

  void in_snapshot(const Body& body);
  void in_transaction(const Body& body, Durability durability);

  std::filesystem::path file_;
  std::mutex writer_mutex_;
  std::unique_ptr<Db> writer_;
  Durability durability_ = Durability::on_disk;  // what the writer is set to
  bool tasks_changed_ = false;                   // in this transaction
  std::function<void()> listener_;
  std::mutex readers_mutex_;
  std::vector<std::unique_ptr<Db>> idle_readers_;
};

/// Changes nothing. Throws InputError if it is not a database of ours, or is from a newer release.
[[nodiscard]] std::size_t pending_migrations(Db& db);

}  // namespace mergebot::store
