#pragma once

#include <filesystem>
#include <memory>

#include "base/descriptor.hpp"
#include "config/service.hpp"
#include "git/mirror.hpp"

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

/// Without one that is given, the secret in `file`, which is made up if need be.
[[nodiscard]] std::string given_or_generated(const std::string& given, const std::filesystem::path& file,
                                             std::string_view what);

/// Writes nothing yet. Throws InputError if git or the signing key cannot be used.
[[nodiscard]] std::unique_ptr<git::Mirrors> mirrors_for(const config::Service& service);

/// Keeps other services out of a data directory. The lock is on the directory itself, so there is no file to go stale
/// or to be deleted, and it ends with the process.
class DirectoryLock {
 public:
  /// Throws InputError if another service has it.
  explicit DirectoryLock(const std::filesystem::path& directory);
  ~DirectoryLock();

 private:
  Descriptor descriptor_;
};

}  // namespace mergebot::server
