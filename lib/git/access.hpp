#pragma once

#include <optional>
#include <shared_mutex>
#include <string>
#include <string_view>
#include <vector>

#include "git/mirror.hpp"
#include "git/storage.hpp"

namespace mergebot::git {

/// Which remotes a command talks to; see Call.
struct Sources {
  const RemoteSource* origin = nullptr;
  const RemoteSource* target = nullptr;
};

/// One call's use of a mirror, which is neither repacked nor removed meanwhile.
class Access {
 public:
  Access(Storage& storage, const RemoteSource& origin) : storage_(storage), origin_(origin), lock_(storage.enter()) {}

  [[nodiscard]] Storage& storage() const { return storage_; }
  [[nodiscard]] const RemoteSource& origin() const { return origin_; }

  /// The output of a local command that has to succeed.
  std::string output_of(const Call& call) const;
  /// Runs a command with credentials, and again with new ones if they are refused.
  [[nodiscard]] process::Result talk(Call call, Sources sources) const;

  struct Object {
    Id id;
    std::string type;  // empty if the object is not here
  };
  /// One for each of `names`, which are ids with an optional suffix such as "^{tree}".
  [[nodiscard]] std::vector<Object> look_up(const Strings& names) const;
  /// The same, as ids, but throws Failure if one is not here.
  Strings resolve(const Strings& names) const;

  /// Fetches in one batch. False if the remote lacks one. The caller holds the fetch mutex.
  [[nodiscard]] bool download(const Strings& ids, bool negotiate) const;
  /// Throws Failure if the remote lacks one.
  void fetch_blobs(const Strings& ids) const;
  /// Fetches the blobs that `git rev-list --objects` lists for `revisions` and that are not here.
  void fetch_blobs_of(const Strings& revisions) const;

 private:
  Storage& storage_;
  const RemoteSource& origin_;
  std::shared_lock<std::shared_mutex> lock_;
};

[[noreturn]] void throw_failure(std::string_view command, const process::Result& result);
/// Failure if the remote refused us, and otherwise TransientError.
[[noreturn]] void throw_remote_failure(std::string_view command, const process::Result& result);

[[nodiscard]] std::string as_lines(const Strings& items);
/// The fields of output in which each ends with a NUL.
[[nodiscard]] std::vector<std::string_view> nul_fields(std::string_view output);

}  // namespace mergebot::git
