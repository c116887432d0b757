#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "engine/repo/repo.hpp"
#include "engine/tasks/handler.hpp"

namespace mergebot::engine {

/// One run of one task. A handler returns what done(), again() or wait_until() gives it; each saves `work` in the same
/// transaction.
class Run {
 public:
  using Work = std::function<void(const Transaction&)>;

  Run(const Repo& repo, const store::Task& task) : repo_(repo), task_(task) {}

  [[nodiscard]] const Repo& repo() const { return repo_; }
  [[nodiscard]] std::int64_t id() const { return task_.id; }
  [[nodiscard]] Instant created_at() const { return task_.created_at; }
  /// How often it has waited, or gone round again. Faults do not count.
  [[nodiscard]] int waits() const { return task_.waits; }
  /// Whether an earlier run got as far as mark_started(), and so may have had its effect.
  [[nodiscard]] bool started() const { return task_.started; }
  void mark_started(const Transaction& tx) const { store::mark_started(tx.db, task_); }

  Step done(const Work& work = {}, store::Durability durability = store::Durability::on_disk) const {
    // The task goes first, so that `work` can schedule it anew.
    return end([&](const Transaction& tx) { return Step::done(tx.db, task_, tx.now); }, work, durability);
  }
  Step again(const Work& work = {}) const {
    return end([&](const Transaction& tx) { return Step::again(tx.db, task_, tx.now); }, work);
  }
  /// A task that is not ordered runs sooner if it is scheduled again.
  Step wait_until(Instant time, const Work& work = {}) const {
    return end([&](const Transaction& tx) { return Step::wait(tx.db, task_, time); }, work);
  }
  /// For longer each time.
  Step wait_a_moment(const Work& work = {}) const { return wait_until(repo_.now() + back_off_after(waits()), work); }

 private:
  template <typename Save>
  Step end(Save save, const Work& work, store::Durability durability = store::Durability::on_disk) const {
    const auto both = [&](const Transaction& tx) {
      const auto step = save(tx);
      if (work) work(tx);
      return step;
    };
    return repo_.write(both, durability);
  }

  const Repo& repo_;
  const store::Task& task_;
};

/// What differs from the usual for one kind of task.
template <typename Ports, typename Task>
struct Conduct {
  /// By default the error goes into the audit log.
  Step (*give_up)(const Ports&, const Task&, Run&, const std::string& error) = nullptr;
  /// By default a day after it began to fail.
  Instant (*deadline)(const Repo&, const Task&, Instant failing_since) = nullptr;
  /// By default that of its kind.
  forge::Urgency (*urgency)(const Repo&, const Task&) = nullptr;
};

/// A kind of task with its handler, for a part of the engine that works with `Ports`. Empty functions mean the usual.
template <typename Ports>
struct Duty {
  template <typename Task>
  Duty(Step (*handle)(const Ports&, const Task&, Run&), std::type_identity_t<Conduct<Ports, Task>> conduct = {})
      : kind(Task::kind),
        run(on_rows(handle)),
        give_up(on_rows(conduct.give_up)),
        deadline(on_rows(conduct.deadline)),
        urgency(on_rows(conduct.urgency)) {}

  /// The same duty for a caller that has more than these ports.
  template <typename Fewer, typename Pick>
  Duty(const Duty<Fewer>& duty, Pick pick)
      : kind(duty.kind),
        run(picking(duty.run, pick)),
        give_up(picking(duty.give_up, pick)),
        deadline(duty.deadline),
        urgency(duty.urgency) {}

  Kind kind;
  std::function<Step(const Ports&, const store::Task&, Run&)> run;
  std::function<Step(const Ports&, const store::Task&, Run&, const std::string&)> give_up;
  std::function<Instant(const Repo&, const store::Task&, Instant)> deadline;
  std::function<forge::Urgency(const Repo&, const store::Task&)> urgency;

 private:
  template <typename Fewer, typename... Rest, typename Pick>
  static std::function<Step(const Ports&, Rest...)> picking(std::function<Step(const Fewer&, Rest...)> call,
                                                            Pick pick) {
    if (!call) return {};
    return [call = std::move(call), pick](const Ports& ports, Rest... rest) {
      return call(std::invoke(pick, ports), rest...);
    };
  }

  template <typename Result, typename First, typename Task, typename... Rest>
  static std::function<Result(First, const store::Task&, Rest...)> on_rows(Result (*typed)(First, const Task&,
                                                                                           Rest...)) {
    if (typed == nullptr) return {};
    return [typed](First first, const store::Task& row, Rest... rest) {
      return typed(first, from_row<Task>(row), rest...);
    };
  }
};

template <typename Ports>
using Duties = std::vector<Duty<Ports>>;

}  // namespace mergebot::engine
