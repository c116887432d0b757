#include "server/data_directory.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spdlog/spdlog.h>
#include <sys/file.h>

#include <cerrno>
#include <system_error>

#include "base/errors.hpp"
#include "config/files.hpp"

namespace mergebot::server {
namespace {

[[noreturn]] void fail_on_directory(const std::filesystem::path& directory, const std::string& cause) {
  throw InputError(fmt::format("cannot use the data directory {}: {}", directory.string(), cause));
}

}  // namespace

void DataDirectory::create() const {
  std::error_code error;
  if (std::filesystem::is_directory(root, error)) return;
  std::filesystem::create_directories(root, error);
  if (!error) std::filesystem::permissions(root, std::filesystem::perms::owner_all, error);
  if (error) fail_on_directory(root, error.message());
}

std::string given_or_generated(const std::string& given, const std::filesystem::path& file, std::string_view what) {
  if (!given.empty()) return given;
  std::string secret = config::read_or_generate_secret(file);
  spdlog::info("The {} is in {}", what, absolute(file).lexically_normal().string());
  return secret;
}

std::unique_ptr<git::Mirrors> mirrors_for(const config::Service& service) {
  return git::make_mirrors({DataDirectory{service.data_dir}.mirrors(), service.ca_file, service.https_proxy,
                            service.no_proxy, service.signing_key, service.committer_name, service.committer_email});
}

DirectoryLock::DirectoryLock(const std::filesystem::path& directory)
    : descriptor_(open(directory.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
  if (descriptor_ && flock(descriptor_.get(), LOCK_EX | LOCK_NB) == 0) return;
  const int failure = errno;
  fail_on_directory(directory, failure == EWOULDBLOCK
                                   ? "another mergebot is serving from it; stop that one, or set MERGEBOT_DATA_DIR"
                                   : std::generic_category().message(failure));
}

DirectoryLock::~DirectoryLock() {
  // A child that is being spawned shares the descriptor for a moment, so closing alone might not release it.
  flock(descriptor_.get(), LOCK_UN);
}

}  // namespace mergebot::server
