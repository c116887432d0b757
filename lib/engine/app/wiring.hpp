#pragma once

#include <memory>
#include <string>
#include <utility>

#include "engine/app/metrics.hpp"
#include "engine/app/options.hpp"
#include "engine/features/audit/audit.hpp"
#include "engine/features/catch_up/ports.hpp"
#include "engine/features/diagnosis/ports.hpp"
#include "engine/features/freezes/freezes.hpp"
#include "engine/features/queue/ports.hpp"
#include "engine/features/trunk/ports.hpp"
#include "engine/repo/outbox.hpp"
#include "engine/repo/remote.hpp"

namespace mergebot::engine {

/// What lasts as long as the engine.
struct Parts {
  Parts(store::Store& store, forge::Forge& remote, git::Mirrors& git, Clock& clock, Options chosen);

  /// May ask the forge who the bot is.
  [[nodiscard]] Repo open(store::RepoId repo, std::string delivery = {});

  const Options options;
  forge::Forge& forge;
  git::Mirrors& mirrors;
  Metrics metrics;
  Records records;
  Bot bot{forge, options.handles, options.allowed_owners, options.public_url};
  Policies policies{records.store, forge, mirrors};
  Situations situations{std::size_t{160} << 20U};
  KnownWorkflows workflows{50000};
  Pulses pulses{forge, options.reconcile_interval};
  Instant rechecks_due_at;
};

/// The ports of each part of the engine, plugged in for one task or query about one repository.
struct Wiring {
  Wiring(Parts& shared, Repo opened, forge::Urgency how_urgent)
      : parts(shared),
        repo(std::move(opened)),
        urgency(how_urgent),
        project(parts.forge.project(repo.remote, urgency)) {}

  Parts& parts;
  const Repo repo;
  const forge::Urgency urgency;
  const std::unique_ptr<forge::Project> project;
  forge::Project& forge = *project;
  const std::unique_ptr<git::Mirror> opened_mirror =
      parts.mirrors.open(std::to_string(repo.remote.id), remote_of(forge, repo.remote.name));
  git::Mirror& mirror = *opened_mirror;

  const OutboxPorts outbox{.repo = repo, .pulls = forge, .issues = forge};
  const NoticePorts notices{.repo = repo, .post = parts.options.post_notice};
  const AuditPorts audit{
      .repo = repo, .refs = forge, .members = forge, .pulls = forge, .issues = forge, .mirror = mirror};
  const FactPorts facts{.repo = repo,
                        .refs = forge,
                        .members = forge,
                        .pulls = forge,
                        .issues = forge,
                        .ci = forge,
                        .logs = forge,
                        .mirror = mirror,
                        .policies = parts.policies,
                        .situations = parts.situations,
                        .workflows = parts.workflows,
                        .run_jobs = parts.options.run_jobs,
                        .urgency = urgency};
  const LandingPorts landing{
      .repo = repo, .refs = forge, .members = forge, .pulls = forge, .ci = forge, .mirror = mirror};
  const CatchUpPorts catch_up{.repo = repo,
                              .refs = forge,
                              .pulls = forge,
                              .issues = forge,
                              .ci = forge,
                              .mirror = mirror,
                              .landing = landing,
                              .policies = parts.policies,
                              .pulses = parts.pulses,
                              .interval = parts.options.reconcile_interval,
                              .rechecks_due_at = parts.rechecks_due_at};
  const BranchPorts branches{facts, landing};
  const DiagnosisPorts diagnosis{facts, forge};
  const FreezePorts freezes{.repo = repo, .members = forge, .issues = forge};
  const QueuePorts queue{branches, forge, parts.options.reconcile_interval};
  const TrunkPorts trunk{.repo = repo,
                         .refs = forge,
                         .pulls = forge,
                         .issues = forge,
                         .ci = forge,
                         .logs = forge,
                         .control = forge,
                         .mirror = mirror};
};

}  // namespace mergebot::engine
