#include "git/storage.hpp"

#include <fstream>
#include <system_error>
#include <utility>
#include <vector>

#include "base/errors.hpp"
#include "git/answers.hpp"

namespace mergebot::git {
namespace {

namespace fs = std::filesystem;

constexpr int many_packs = 40;
/// With this many, repacking no longer waits for a quiet moment.
constexpr int too_many_packs = 120;
/// In one of the 256 directories of loose objects.
constexpr int many_loose_objects = 16;

constexpr std::size_t bytes_to_keep_an_answer = 768;

int count_files(const fs::path& directory, std::string_view suffix) {
  int count = 0;
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator(directory, absent)) count += entry.path().native().ends_with(suffix);
  return count;
}

bool is_litter(const fs::path& file) {
  const std::string name = file.filename();
  return name.ends_with(".lock") || name.ends_with(".keep") || name.starts_with("tmp_") || name.starts_with(".tmp-");
}

}  // namespace

Storage::Storage(std::shared_ptr<const Runner> runner, std::shared_ptr<SettledAnswers> answers, fs::path path)
    : runner_(std::move(runner)), answers_(std::move(answers)), path_(std::move(path)) {}

std::shared_lock<std::shared_mutex> Storage::enter() {
  runner_->require_running();
  std::shared_lock use(use_mutex_);
  const std::scoped_lock preparing(prepare_mutex_);
  if (!ready_) {
    fs::remove_all(spare_path());
    if (fs::is_directory(path_)) {
      sweep();
    } else {
      create();
    }
    ready_ = true;
  }
  return use;
}

process::Result Storage::run(const Call& call) const {
  Strings question;
  if (call.settled) {
    question = {join(call.arguments, std::string_view("\0", 1)), std::to_string(generation_), path_};
    if (const auto known = answers_->find(question)) return *known;
  }
  auto result = runner_->run(path_, call);
  if (!result.succeeded() && shows_shortage(result.errors)) throw TransientError(summarize(result.errors));
  if (shows_damage(result.errors)) throw Damaged(summarize(result.errors));
  if (call.settled && result.errors.empty()) {
    answers_->keep(question, std::make_shared<process::Result>(result),
                   bytes_to_keep_an_answer + 2 * question.front().size() + result.output.size());
  }
  return result;
}

fs::path Storage::new_scratch_path() { return path_ / "scratch" / std::to_string(++scratch_count_); }

fs::path Storage::spare_path() const { return path_.native() + ".tmp"; }

void Storage::create() const {
  fs::create_directories(spare_path());
  const auto result =
      runner_->run(spare_path(), {.arguments = {"init", "--quiet", "--bare", "--template=", "--object-format=sha1"}});
  if (!result.succeeded()) throw TransientError("Cannot make a git mirror: " + summarize(result.errors));
  fs::remove(path_);
  fs::rename(spare_path(), path_);
}

void Storage::sweep() const {
  fs::remove_all(path_ / "scratch");
  std::vector<fs::path> files;
  for (const auto& entry : fs::recursive_directory_iterator(path_)) {
    if (entry.is_regular_file()) files.push_back(entry.path());
  }
  for (auto& file : files) {
    if (is_litter(file)) {
      fs::remove(file);
    } else if (file.extension() == ".pack") {
      // The mark tells a fetch that the pack may name blobs that are not here. Repacking drops it.
      const std::ofstream mark(file.replace_extension(".promisor"), std::ios::app);
    }
  }
}

void Storage::tidy() {
  const int packs = count_files(path_ / "objects/pack", ".pack");
  const bool crowded = packs >= many_packs || count_files(path_ / "objects/00", "") >= many_loose_objects;
  if (!crowded && !littered_) return;

  std::unique_lock alone(use_mutex_, std::try_to_lock);
  if (!alone && packs >= too_many_packs) alone.lock();
  if (!alone || !ready_) return;
  littered_ = true;
  // A geometric repack leaves large packs alone and drops no object, so commits that no ref holds stay usable.
  // If it fails, the mirror still works.
  if (crowded) (void)run({.arguments = {"repack", "--geometric=2", "-d", "-n", "--quiet"}});
  if (fs::is_directory(path_)) sweep();
  littered_ = false;
}

void Storage::discard(int damaged_generation) {
  const std::scoped_lock alone(use_mutex_);
  if (generation_ != damaged_generation) return;
  ++generation_;
  ready_ = false;
  // Moved aside first, so that a crash cannot leave half a mirror.
  std::error_code found_again_later;
  fs::rename(path_, spare_path(), found_again_later);
  fs::remove_all(spare_path(), found_again_later);
}

Scratch::Scratch(Storage& storage) : path_(storage.new_scratch_path()) { fs::create_directories(path_); }

Scratch::~Scratch() {
  std::error_code swept_later;
  fs::remove_all(path_, swept_later);
}

fs::path Scratch::write(const std::string& name, const std::string& content) const {
  auto file = path_ / name;
  std::error_code error;
  fs::create_directories(file.parent_path(), error);
  if (error == std::errc::filename_too_long) throw Failure("The path is too long: " + shorten(one_line(name), 200));
  std::ofstream stream(file, std::ios::binary);
  if (!(stream << content).flush()) throw TransientError("Cannot write " + one_line(file.native()));
  return file;
}

}  // namespace mergebot::git
