#pragma once

#include <filesystem>

#include "base/descriptor.hpp"

namespace mergebot::server {

/// Where each thing lives in the data directory.
struct DataDirectory {
  std::filesystem::path root;

  [[nodiscard]] std::filesystem::path database() const { return root / "mergebot.db"; }
  [[nodiscard]] std::filesystem::path mirrors() const { return root / "mirrors"; }
  [[nodiscard]] std::filesystem::path webhook_secret() const { return root / "webhook-secret"; }
  [[nodiscard]] std::filesystem::path admin_token() const { return root / "admin-token"; }

  /// If it is missing, for this user alone. Throws InputError.
  void create() const;
};

/// Keeps other services out of a data directory. The lock is on the directory itself, so there is no file to go stale
/// or to be deleted, and it ends with the process.
class DirectoryLock {
 public:
  /// Throws InputError if another service has it.
  explicit DirectoryLock(const std::filesystem::path& directory);
  ~DirectoryLock();
  DirectoryLock(const DirectoryLock&) = delete;
  DirectoryLock& operator=(const DirectoryLock&) = delete;

 private:
  Descriptor descriptor_;
};

}  // namespace mergebot::server
