/// What a results file or a journal says about its trials.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "experiments/plan.hpp"

namespace epitome::experiments {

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

struct Manifest {
    std::string config;
    std::string shard;
    std::int64_t tasks = 0;  ///< In the shard.
    std::string figures;     ///< With commas.
    std::string data_sets;   ///< Their fingerprints.
    Provenance provenance;

    /// As `Plan::row_width`.
    [[nodiscard]] std::size_t row_width() const;
};

/// Calls `visit(name, field)` for each field, under the name that files store it by.
template <class AnyManifest, class Visitor>
void for_each_field(AnyManifest& manifest, Visitor const& visit) {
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
}

[[nodiscard]] Manifest manifest_of(Plan const& plan, std::string data_sets, Provenance provenance);

[[nodiscard]] std::vector<std::string> split_at_commas(std::string const& list);

}  // namespace epitome::experiments
