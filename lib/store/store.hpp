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
    return returning(&Store::in_snapshot, work);
  }

  /// On disk when this returns. If `work` throws, nothing has changed. `work` must not call write().
  template <typename Work>
  auto write(Work work) {
    return returning(&Store::in_transaction, work);
  }

  /// `listener` is called after each write of this process.
  void on_commit(std::function<void()> listener);

 private:
  using Body = std::function<void(Db&)>;

  template <typename Work>
  auto returning(void (Store::*run)(const Body&), Work& work) {
    using Result = std::invoke_result_t<Work&, Db&>;
    if constexpr (std::is_void_v<Result>) {
      (this->*run)(std::ref(work));
    } else {
      std::optional<Result> result;
      (this->*run)([&](Db& db) { result.emplace(work(db)); });
      return Result(std::move(*result));
    }
  }

  void in_snapshot(const Body& body);
  void in_transaction(const Body& body);

  std::filesystem::path file_;
  std::mutex writer_mutex_;
  std::unique_ptr<Db> writer_;
  std::function<void()> listener_;
  std::mutex readers_mutex_;
  std::vector<std::unique_ptr<Db>> idle_readers_;
};

}  // namespace mergebot::store
