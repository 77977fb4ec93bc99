//! The least that a Yew app can be: the baseline of `./dev bench warm`.

fn main() {
    #[cfg(target_arch = "wasm32")]
    {
        use yew::prelude::*;

        #[component]
        fn Empty() -> Html {
            html! { <p data-value="1">{ "1" }</p> }
        }

        yew::Renderer::<Empty>::new().render();
    }
}
