#include <map>

#include "config/yaml.hpp"
#include "epitome/ranking/ranking_median.hpp"
#include "experiments/plan.hpp"
#include "plan/completion.hpp"
#include "plan/data_sets.hpp"
#include "workloads/median_data.hpp"

namespace epitome::experiments {
namespace {

/// Whether a median's method names no distance, so that the instances decide it.
bool leaves_distance_open(Plan const& plan) {
    bool is_open = false;
    for (std::size_t k = 0; plan.workload_name() == "median" && k < plan.methods().size(); ++k) {
        auto const method = plan.methods().at(k);
        if (!method.find("distance")->location.file.empty()) {
            continue;
        }
        auto const& name = method.text("name");
        if (method.has("min_votes") || name == "consensus" || name.starts_with("minimisation-")) {
            return false;  // These count pairs, and the others are compared with them.
        }
        is_open = true;
    }
    return is_open;
}

}  // namespace

void name_usual_distance(config::Node& root, std::function<std::string()> const& stored_config,
                         Messenger const& warn) {
    if (root.find("distance") != nullptr) {
        return;
    }
    Plan const plan(root);
    if (!leaves_distance_open(plan)) {
        return;
    }
    if (auto const stored = stored_config();
        !stored.empty() &&
        leaves_distance_open(Plan(config::parse_yaml(stored, "the stored config")))) {
        return;
    }
    std::map<std::string, std::optional<bool>> by_files;
    std::optional<bool> are_rankings;
    for (std::size_t k = 0; k < plan.instances().size(); ++k) {
        auto const instance = plan.instances().at(k);
        std::optional<bool> own =
            instance.has("generator") && instance.text("generator") == "mallows";
        if (instance.has("files")) {
            auto const [known, is_new] =
                by_files.try_emplace(data_identity(plan.instances(), instance));
            own = known->second = is_new ? starts_with_rankings(instance) : known->second;
        }
        if (own && are_rankings && own != are_rankings) {
            warn(
                "only some of the instances are rankings, so the distance is hamming for all. For "
                "kendall, give the rankings a config of their own");
            return;
        }
        are_rankings = own ? own : are_rankings;
    }
    if (are_rankings == true) {
        root.children.push_back(
            {config::Node::Kind::scalar, root.location, "distance", RankingOptions().distance});
    }
}

}  // namespace epitome::experiments
