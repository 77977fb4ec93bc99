//! Tells the values that a link names from those that are left over from before a parent changed.

use std::collections::BTreeMap;

use lookout_dashboard::{ALL, Choice, Scope, Unbound, Variable};

/// For each variable, the values that the address had for it, and those of its parents at the time.
#[derive(Default)]
pub struct Choices(BTreeMap<String, (Vec<String>, Vec<Vec<Choice>>)>);

impl Choices {
    /// Those of `picked` that stand. All do, unless a parent has changed since they were chosen.
    pub(super) fn standing(
        &mut self,
        variable: &Variable,
        picked: &[String],
        options: &Result<std::rc::Rc<[Choice]>, Unbound>,
        scope: &Scope,
    ) -> Vec<String> {
        // Built-in variables follow the range, which is no parent.
        let parents = variable.dependencies().filter(|name| !name.starts_with("__"));
        let parents: Option<Vec<_>> = parents
            .filter_map(|name| scope.get(name))
            .map(|parent| parent.chosen.clone().ok())
            .collect();
        let is_left_over = self.0.get(&variable.name).is_some_and(|(values, chosen_under)| {
            values == picked && Some(chosen_under) != parents.as_ref()
        });
        let offered = options.as_deref().unwrap_or_default();
        let is_offered =
            |value: &String| value == ALL || offered.iter().any(|option| option.value == *value);
        let standing: Vec<String> =
            picked.iter().filter(|value| !is_left_over || is_offered(value)).cloned().collect();
        if let Some(parents) = parents.filter(|_| standing == picked) {
            self.0.insert(variable.name.clone(), (standing.clone(), parents));
        }
        standing
    }
}
