#include "workloads/workloads.hpp"

#include <array>

#include "core/names.hpp"
#include "workloads/median_workload.hpp"
#include "workloads/sample_workload.hpp"
#include "workloads/split_workload.hpp"
#include "workloads/synthetic_workload.hpp"
#include "workloads/trial/trial_workload.hpp"

namespace epitome::experiments {
namespace {

struct Entry {
    std::string_view name;
    std::unique_ptr<Workload> (*make)();
};

constexpr std::array workloads = {
    Entry{"median", make_median_workload},       Entry{"split", make_split_workload},
    Entry{"trial", make_trial_workload},         Entry{"sample", make_sample_workload},
    Entry{"synthetic", make_synthetic_workload},
};

}  // namespace

std::vector<std::string> workload_names() {
    return names_of(workloads);
}

std::unique_ptr<Workload> make_workload(std::string_view name) {
    return find_by_name(workloads, "workload", name).make();
}

}  // namespace epitome::experiments
