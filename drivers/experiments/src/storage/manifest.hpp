/// What a results file or a journal says about its trials.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "experiments/fitness.hpp"
#include "experiments/plan.hpp"
#include "parallel/mpi_team.hpp"

namespace epitome::experiments {

/// Of the results file and the journal that this release writes. It reads all earlier ones.
inline constexpr std::uint32_t format_version = 2;

/// Who computed the trials. Texts are lists with commas, as several starts may have had a part.
struct Provenance {
    std::string version;
    std::int64_t ranks = 0;
    std::int64_t threads = 0;
    std::string hosts;
    std::string processor;
    std::string vector_target;
    std::string start_time;

    /// Unites the lists, and keeps the greater counts and the earlier time.
    void include(Provenance const& other);
};

/// The machines of this start, complete on rank 0 alone. Collective.
[[nodiscard]] Provenance survey(parallel::MpiTeam const& team, int threads);

struct Manifest {
    std::string config;
    std::string shard;
    std::int64_t tasks = 0;  ///< In the shard, without the skipped ones.
    std::string figures;     ///< With commas.
    std::string data_sets;   ///< Their fingerprints.
    Provenance provenance;

    // These are empty in files of version 1.
    std::string code = {};    ///< The fingerprints of the users' code, by its titles.
    std::string folder = {};  ///< The config's, to which its paths are relative.
    std::string instance_sizes = {};
    std::string skipped_settings = {};

    [[nodiscard]] Fitness fitness() const {
        return Fitness::from_lines(instance_sizes, skipped_settings);
    }

    /// As `Plan::row_width`.
    [[nodiscard]] std::size_t row_width() const;
};

/// Calls `visit(name, field)` for each field that files of this version have, under its name there.
template <class AnyManifest, class Visitor>
void for_each_field(AnyManifest& manifest, std::int64_t version, Visitor const& visit) {
    visit("config", manifest.config);
    visit("shard", manifest.shard);
    visit("tasks", manifest.tasks);
    visit("figures", manifest.figures);
    visit("data_sets", manifest.data_sets);
    visit("version", manifest.provenance.version);
    visit("ranks", manifest.provenance.ranks);
    visit("threads", manifest.provenance.threads);
    visit("hosts", manifest.provenance.hosts);
    visit("processor", manifest.provenance.processor);
    visit("vector_target", manifest.provenance.vector_target);
    visit("start_time", manifest.provenance.start_time);
    if (version >= 2) {
        visit("code", manifest.code);
        visit("folder", manifest.folder);
        visit("instance_sizes", manifest.instance_sizes);
        visit("skipped_settings", manifest.skipped_settings);
    }
}

/// It lacks the provenance, and what only the config's files can tell.
[[nodiscard]] Manifest manifest_of(Plan const& plan, Fitness const& fitness = {});

[[nodiscard]] std::vector<std::string> split_at_commas(std::string const& list);

}  // namespace epitome::experiments
