// Uses every public header and declaration of release 1.0. Options are set by name and in order,
// results are taken apart by structured bindings, and each value goes into the type that it had.
#include <cstdlib>
#include <iostream>
#include <source_location>
#include <type_traits>

#include <epitome/assignment/assignment.hpp>
#include <epitome/core/error.hpp>
#include <epitome/core/execution.hpp>
#include <epitome/core/matrix.hpp>
#include <epitome/core/random.hpp>
#include <epitome/core/version.hpp>
#include <epitome/median/correspondence.hpp>
#include <epitome/median/distance.hpp>
#include <epitome/median/evolutionary_options.hpp>
#include <epitome/median/generators.hpp>
#include <epitome/median/graph.hpp>
#include <epitome/median/graph_pairs.hpp>
#include <epitome/median/hamming.hpp>
#include <epitome/median/median.hpp>
#include <epitome/median/minimisation.hpp>
#include <epitome/median/separable.hpp>
#include <epitome/split/generators.hpp>
#include <epitome/split/labels.hpp>
#include <epitome/split/score.hpp>
#include <epitome/split/split.hpp>

namespace {

using namespace epitome;
using std::size_t;
using std::string;
using std::vector;

void check(bool holds, std::source_location where = std::source_location::current()) {
    if (!holds) {
        std::cerr << "line " << where.line() << " does not hold\n";
        std::exit(EXIT_FAILURE);
    }
}

/// Compiles only if the values have exactly these types.
template <class... Types, class... Values>
void are(Values const&...) {
    static_assert((std::is_same_v<Types, Values> && ...));
}

Execution const one_thread{.threads = 1, .on_progress = [](double) {}};

void core() {
    are<std::string_view, std::string_view>(version(), vector_target());
    InputError const error(Location{.file = "a.csv", .line = 3}, "wrong");
    auto const& [file, line] = error.location();
    check(file == "a.csv" && line == 3 && string(InputError("wrong").what()) == "wrong");
    check(string(InputError(string("wrong")).what()) == EnvironmentError("wrong").what());
    static_assert(std::is_base_of_v<std::runtime_error, InputError>);
    static_assert(std::is_base_of_v<std::runtime_error, EnvironmentError>);

    Matrix<float> matrix(vector<float>{1, 2, 3, 4}, 2, 2);
    matrix(0, 0) = matrix.row(0)[1] = matrix.values()[2] = matrix(1, 1);
    check(matrix == Matrix<float>(2, 2, 4) && Matrix<float>().rows() == Points().columns());
    Points const points = matrix;
    MatrixView<float> const view(points.values().data(), matrix.view().rows(), matrix.columns());
    check(view.row(1)[0] == view(0, 1));

    constexpr std::uint64_t key = derive_key(derive_key(1, 2), "text");
    Random random(key);
    are<std::uint64_t, std::uint64_t, double, double>(random.bits(), random.below(3),
                                                      random.uniform(), random.normal());
    random.shuffle(matrix.values());
}

void assignments() {
    Matrix<double> const costs(vector<double>{forbidden, 1, 2, 9}, 2, 2);
    AssignmentOptions const options{.solver = AssignmentSolver::hungarian, .execution = one_thread};
    Assignment const found = solve_assignment(costs, options);
    auto const& [column_of_row, cost, row_duals, column_duals] = found;
    are<vector<std::int32_t>, vector<double>, vector<double>>(column_of_row, row_duals,
                                                              column_duals);
    check(cost == 3 && solve_assignment(costs).cost == 3 && no_partner == -1);
    check(verify_assignment(costs, found) && certain_pairs(costs, found) == vector{true, true});
}

CorrespondenceSet three_inputs() {
    return CorrespondenceSet::from_rows({{0, 1, 2}, {1, 0, 2}, {0, 2, 1}}, {1, 1, 3});
}

void correspondences() {
    static_assert(std::is_same_v<Correspondence, vector<std::int32_t>> && unmatched == -1);
    static_assert(std::is_same_v<EdgeList, vector<std::pair<Element, Element>>>);
    static_assert(CorrespondenceSet::max_total_weight >= 1'000'000'000);
    CorrespondenceSet const set(Matrix<Element>(1, 2, unmatched), 3, vector<Weight>{4});
    check(set.size() == 1 && set.sources() == 2 && set.targets() == 3 && set.total_weight() == 4);
    check(set.images()(0, 0) == set[0][1] && set.weights()[0] == 4 && !set.all_permutations());

    auto const inputs = three_inputs();
    CorrespondenceView const first = inputs[0];
    check(hamming_distance(first, inputs[1]) == 2 && hamming_sod(inputs, first) == 8);
    check(hamming_distance(first, inputs[1], Sides::both) == 4);
    check(hamming_matrix(inputs.images(), Sides::sources, one_thread)(1, 2) == 3);
    check(hamming_sods(inputs, Sides::sources, one_thread) == vector<Weight>{8, 11, 5});
    check(pair_votes(inputs, first) == vector<Weight>{4, 1, 2});
}

void exact_medians() {
    auto const inputs = three_inputs();
    MinimisationOptions const options{.sides = Sides::sources, .min_votes = {}, .execution = {}};
    ExactMedian const found = minimisation_median(inputs, options);
    auto const& [correspondence, sod, certificate] = found;
    auto const& [source_duals, target_duals] = certificate;
    are<Weight, Certificate, vector<std::int32_t>, vector<std::int32_t>>(
        sod, certificate, source_duals, target_duals);
    check(correspondence == Correspondence{0, 2, 1} && verify_median(inputs, found, options));
    check(certain_pairs(inputs, found, options) == vector{true, true, true});
    check(dense_minimisation_median(inputs, options, AssignmentSolver::jonker_volgenant).sod == 5);

    static_assert(max_dense_pairs >= 100'000'000);
    SeparableDistance const differs{
        .between_images = [](Element a, Element b) { return a == b ? 0.0 : 1.0; },
        .allows_unmatched = false};
    auto const [images, least, optimal, certain, seconds] =
        separable_median(inputs, differs, one_thread);
    are<Correspondence, vector<bool>, double>(images, certain, seconds);
    SeparableMedian const by_footrule = footrule_median(inputs, one_thread);
    check(least == 5 && optimal && by_footrule.sod == 6);
}

struct OwnDistance {
    using View = CorrespondenceView;
    double operator()(View a, View b) const { return static_cast<double>(hamming_distance(a, b)); }
    Correspondence weighted_mean(View a, View b, double share) const {
        View const nearer = share < 0.5 ? a : b;
        return {nearer.begin(), nearer.end()};
    }
    double swap_change(View a, View b, size_t i, size_t j) const {
        return (a[j] != b[i]) + (a[i] != b[j]) - (a[i] != b[i]) - (a[j] != b[j]);
    }
};
static_assert(CorrespondenceDistance<OwnDistance> && HasWeightedMean<OwnDistance> &&
              HasSwapChange<OwnDistance>);

void medians() {
    static_assert(max_graph_pair_nodes >= 5'000);
    GraphPairOptions const shape{.noise = 0.2, .edge_noise = 0.1, .degree = 2, .dimension = 2};
    GraphPair const pair = random_graph_pair(8, 3, 1, shape);
    auto const& [inputs, truth, source_graph, target_graph, source_rows, target_rows] = pair;
    are<Correspondence, Matrix<double>>(truth, source_rows);
    EvolutionaryOptions const search{.variant = "paper",
                                     .omega = 2,
                                     .seed = 1,
                                     .iterations = 2,
                                     .sod_threshold = 0.0,
                                     .min_gain = 0.5,
                                     .time_limit = 60.0};
    MedianOptions const options{.method = "evolutionary",
                                .distance = "structure",
                                .min_votes = {},
                                .attributes = target_rows,
                                .unmatched_cost = {},
                                .source_graph = source_graph,
                                .target_graph = target_graph,
                                .lambda = 0.5,
                                .evolutionary = search,
                                .execution = one_thread};
    MedianResult const found = median(inputs, options);
    auto const& [correspondence, method, sod, lower_bound, optimal, set_median_sod, distances,
                 votes, certain, seconds] = found;
    are<Correspondence, bool, vector<double>, vector<Weight>, vector<bool>, double>(
        correspondence, optimal, distances, votes, certain, seconds);
    check(method == "evolutionary" && lower_bound <= sod && sod <= set_median_sod);
    are<Correspondence, string, double, double, bool, double>(found.correspondence, found.method,
                                                              found.sod, found.lower_bound,
                                                              found.optimal, found.set_median_sod);
    are<vector<double>, vector<Weight>, vector<bool>, double>(found.distances, found.votes,
                                                              found.certain, found.seconds);
    check(median(three_inputs()).sod == 5 && median(three_inputs(), OwnDistance{}, {}).sod == 5);
    are<vector<string>, vector<string>>(median_method_names(), distance_names());

    NoisyCorrespondences const noisy =
        noisy_correspondences(5, 2, 1, NoiseOptions{.noise = 0.5, .unmatched_share = 0.2});
    auto const& [copies, original] = noisy;
    check(copies.size() == 2 && original.size() == uniform_correspondences(5, 2, 1).sources());
}

/// The members of results that the other functions reach only by their position.
void result_members(Assignment const& assignment, ExactMedian const& exact,
                    SeparableMedian const& separable, GraphPair const& pair,
                    NoisyCorrespondences const& noisy) {
    are<vector<std::int32_t>, vector<double>, vector<double>>(
        assignment.column_of_row, assignment.row_duals, assignment.column_duals);
    are<Correspondence, vector<std::int32_t>, vector<std::int32_t>>(
        exact.correspondence, exact.certificate.source_duals, exact.certificate.target_duals);
    are<Correspondence, bool, vector<bool>, double>(separable.correspondence, separable.optimal,
                                                    separable.certain, separable.seconds);
    are<CorrespondenceSet, Correspondence, EdgeList, EdgeList, Matrix<double>, Matrix<double>>(
        pair.inputs, pair.truth, pair.source_graph, pair.target_graph, pair.source_attributes,
        pair.target_attributes);
    are<CorrespondenceSet, Correspondence>(noisy.inputs, noisy.truth);
}

Table small_table() {
    CellOptions const options{.decimal = ',',
                              .dates = CellOptions::DateOrder::day_first,
                              .missing = {"-999"},
                              .decimal_is_guess = false,
                              .keeps_spellings = false};
    vector<std::string_view> const cells{"1,5", "2", "-999", "4"};
    Column const site{.name = "site",
                      .kind = Column::Kind::text,
                      .numbers = {},
                      .codes = {0, 1, 0, Column::missing_code},
                      .levels = {"a", "b"},
                      .fault = std::optional<CellError>(),
                      .warning = string()};
    return vector<Column>{column_from_text("dose", cells, options), site};
}

void tables() {
    CellError const error(2, "wrong");
    static_assert(std::is_base_of_v<InputError, CellError>);
    check(error.row() == 2 && error.problem() == "wrong");
    check(CellOptions::DateOrder::unknown != CellOptions::DateOrder::month_first);

    Table const table = small_table();
    are<string>(table[0].warning);
    check(table[0].rows() == 4 && table[0].numbers[0] == 1.5);
    check(table[0].kind == Column::Kind::number && table[1].kind != Column::Kind::date);
    Selection const selection{.columns = {"dose", "site"},
                              .ignore = {},
                              .categorical = {"site"},
                              .weights = {{"dose", 2.0}},
                              .group = string(),
                              .stratify = "site"};
    EncodedTable const encoded = encode(table, selection);
    auto const& [points, features, columns, groups, strata, warnings] = encoded;
    are<Matrix<float>, vector<std::int32_t>, vector<std::int32_t>, vector<string>>(
        encoded.points, encoded.groups, encoded.strata, encoded.warnings);

    ColumnReport const& report = encoded.columns[0];
    auto const& [name, kind, use, missing, levels, feature_count, weight] = report;
    using Use = ColumnReport::Use;
    for (Use const other : {Use::ignored, Use::group, Use::empty, Use::constant, Use::identifier,
                            Use::many_levels, Use::index}) {
        check(report.use == Use::used && use != other);
    }
    check(report.name == "dose" && report.missing == 1 && report.weight == 2);
    are<Column::Kind, size_t, size_t, string>(report.kind, report.levels, report.features,
                                              describe(report));
    Feature const& feature = encoded.features[0];
    auto const& [column, feature_kind, level, mean, deviation] = feature;
    are<size_t, string, double, double>(feature.column, feature.level, feature.mean,
                                        feature.deviation);
    check(feature.kind == Feature::Kind::value || feature.kind == Feature::Kind::is_missing ||
          feature.kind == Feature::Kind::is_level);

    auto const count_up = [](size_t first, std::span<double> values) {
        for (double& value : values) {
            value = static_cast<double>(first++);
        }
    };
    check(encode(RowStream{.rows = 3, .columns = 1, .read = count_up}).points.rows() == 3);
}

void splits() {
    static_assert(std::is_same_v<Labels, vector<std::int32_t>> && unassigned == -1);
    static_assert(SplitOptions::min_effort <= 1 && SplitOptions::max_effort >= 9);
    are<Matrix<float>, Matrix<float>>(uniform_points(4, 2, 1), mixture_points(4, 2, 2, 1));
    Matrix<float> const points = gaussian_points(4, 2, 1);
    vector<std::int32_t> const groups{0, 1, 2, 3};
    vector<std::int32_t> const strata{0, 0, 1, 1};
    vector<Part> const fixed{1, unassigned, unassigned, unassigned};
    SplitOptions const options{.shares = {1, 1},
                               .method = "refined",
                               .seed = 1,
                               .effort = 1,
                               .groups = groups,
                               .strata = strata,
                               .keep_duplicates_together = true,
                               .fixed = fixed,
                               .execution = one_thread};
    check_split(4, options);
    Split const found = split(points, options);
    auto const& [labels, sizes, warnings] = found;
    are<vector<string>, vector<string>>(found.warnings, split_method_names());
    check(found.labels[0] == 1 && labels[1] == 0 && found.sizes == part_sizes(4, options.shares));
    check(count_crossing_copies(points, LabelsView(labels), one_thread) == 0);

    ScoreOptions const scoring{.measures = {"energy_ratio"},
                               .exact = true,
                               .random_baseline = true,
                               .seed = 1,
                               .execution = one_thread};
    check_score(2, scoring);
    Score const scores = score(points, labels, scoring);
    auto const& [scored_sizes, measurements] = scores;
    Measurement const& energy = scores.at("energy_ratio");
    auto const& [name, value, sample, standard_error, by_part, random] = energy;
    check(scores.sizes == sizes && scores.measurements[0].name == name && energy.exact());
    are<double, string, double, vector<double>, std::optional<double>>(
        energy.value, energy.sample, energy.standard_error, energy.by_part, energy.random);
    are<vector<string>, std::string_view>(measure_names(), measure_description("kl"));
}

}  // namespace

int main() {
    core();
    assignments();
    correspondences();
    exact_medians();
    medians();
    result_members({}, {}, {}, random_graph_pair(8, 2, 1), noisy_correspondences(3, 2, 1));
    tables();
    splits();
}
