//! The keys that need not be honoured. A bare `path` changes nothing that is shown, whatever it or
//! the keys below it hold. `path=value` gives Grafana's default, where that is not `false` or empty.

/// Grafana's own records and editing, and the choices that its pickers offer.
pub const DASHBOARD: &str = "id version revision iteration schemaVersion gnetId editable preload \
    __inputs __requires __elements style hideControls originalTitle liveNow graphTooltip sharedCrosshair \
    timepicker.refresh_intervals timepicker.time_options timepicker.quick_ranges timepicker.type \
    timepicker.enable timepicker.collapse timepicker.notice timepicker.now timepicker.status \
    timepicker.hidden time.raw templating.enable annotations.enable links.icon links.asDropdown \
    links.targetBlank links.tooltip links.placement panels rows refresh=false \
    folderName folderTitle folderId folderUid";

pub const ROW: &str = "id type gridPos panels datasource targets fieldConfig options pluginVersion \
    height titleSize editable span repeatDirection repeatIteration scopedVars showTitle hideHeader \
    collapse collapsed title description repeat isNew";

/// How the editor showed the variable, and the options that it had when it was saved.
pub const VARIABLE: &str = "datasource current options definition refresh skipUrlSync index id \
    allowCustomValue allFormat multiFormat useTags tags tagsQuery tagValuesQuery queryValue error \
    regexApplyTo global state rootStateKey defaultKeys staticOptionsOrder auto_count auto_min \
    query.refId query.qryType query.label query.metric query.labelFilters query.varQueryResult \
    query.seriesQuery query.editorMode valuesFormat=csv placement filters.condition \
    filters.keyLabel filters.valueLabels baseFilters.condition";

pub const ANNOTATION: &str = "datasource hide showIn limit type matchAny target.refId \
    target.datasource target.editorMode target.range target.limit target.matchAny target.type \
    placement";

/// The state of the query editor, what older Grafanas worked out and saved, and what is left of a
/// query of InfluxDB's or of the Status Panel plugin's.
pub const TARGET: &str = "datasource range editorMode refID key step metric calculatedInterval \
    prometheusLink legendLink logBase errors target datasourceErrors disableTextWrap \
    fullMetaSearch includeNullMetadata useBackend queryType requestId utcOffsetSec intervalMs \
    maxDataPoints dateTimeType round hide=0 hide=false \
    dsType groupBy measurement orderByTime policy resultFormat select tags alias \
    aggregation decimals units crit warn displayAliasType displayType displayValueWithAlias valueHandler";

pub const TRANSFORMATION: &str = "topic=series options.fields.operation options.timeSeries=true \
    options.filters.config.options options.reduce options.binary options.unary options.window \
    options.cumulative options.index options.keepLabels options.frameNameMode options.frameNameLabel \
    disabled=0 disabled=false";

pub const PANEL: &str = "id gridPos x y w h span minSpan height datasource pluginVersion editable error \
    isNew cacheTimeout queryCachingTTL scopedVars repeatIteration repeatedByRow repeatDirection \
    maxPerRow hideTimeOverride libraryPanel links.targetBlank links.icon links.type \
    links.asDropdown links.tooltip links.datasource paceLength";

/// Where one of a pair of modes is in use, the file still has the other's settings.
pub const FIELD: &str = "color.fixedColor color.seriesBy=last color.seriesBy=lastNotNull \
    unitScale=true links.targetBlank \
    links.datasource links.oneClick links.type thresholds.steps.index mappings.id mappings.op mappings.operator mappings.options.index \
    mappings.options.result.index mappings.from mappings.to mappings.value mappings.name \
    thresholds.min thresholds.max thresholds.index custom.hideFrom.graph custom.scaleDistribution.log \
    custom.barAlignment custom.barWidthFactor custom.lineStyle.dash custom.axisWidth \
    custom.axisColorMode custom.axisBorderShow custom.axisGridShow custom.minWidth \
    custom.cellOptions.mode custom.cellOptions.wrapText custom.cellOptions.valueDisplayMode \
    custom.cellOptions.lineWidth custom.cellOptions.fillOpacity custom.cellOptions.gradientMode \
    custom.cellOptions.lineInterpolation custom.cellOptions.drawStyle=line \
    custom.wrapText custom.wrapHeaderText custom.inspect";

/// Sizes, spacing, fonts and palettes, which are Lookout's own, and what it shows in any case.
pub const LOOK: &str = "text justifyMode wideLayout sizing minVizWidth minVizHeight maxVizHeight \
    namePlacement displayMode showUnfilled valueMode showThresholdMarkers cellHeight \
    enablePagination footer.enablePagination legend.width legend.asTable legend.values \
    legend.isVisible displayLabels barRadius barWidth groupWidth xTickLabelRotation \
    xTickLabelSpacing xTickLabelMaxLength fullHighlight rowHeight colWidth alignValue mergeValues \
    perPage cellGap cellRadius cellValues color exemplars rowsFrame.layout rowsFrame.value yAxis.axisPlacement \
    yAxis.axisWidth tooltip.mode tooltip.show tooltip.maxHeight tooltip.maxWidth \
    tooltip.yHistogram tooltip.showColorScale tooltipOptions code showValue=auto frameIndex \
    reduceOptions.limit percentChangeColorMode=standard filterValues.le=1e-9 yAxis.min=0 \
    alertThreshold viewMode=list groupMode maxItems sortOrder showThresholdLabels \
    showSearch showHeadings showFolderNames";

/// The same for the panels of older Grafanas.
pub const OLD_LOOK: &str = "renderer dashLength spaceLength pointradius legend.sideWidth \
    legend.values grid.threshold1Color grid.threshold2Color grid.thresholdLine tooltip.shared \
    tooltip.msResolution tooltip.value_type tooltip.query_as_alias xaxis.show xaxis.values \
    xaxis.buckets yaxis.alignLevel x-axis y-axis y_formats thresholds.fill thresholds.line \
    thresholds.yaxis seriesOverrides.zindex seriesOverrides.pointradius \
    seriesOverrides.dashLength seriesOverrides.spaceLength options.alertThreshold fontSize \
    valueFontSize prefixFontSize postfixFontSize colorPrefix colorPostfix mappingTypes \
    sparkline.fillColor sparkline.lineColor sparkline.full gauge.thresholdLabels \
    gauge.thresholdMarkers gauge.minValue gauge.maxValue valueMaps rangeMaps colors tableColumn \
    pageSize scroll sort columns styles.colors styles.dateFormat styles.linkTargetBlank \
    styles.linkTooltip styles.linkUrl styles.mappingType styles.preserveFormat styles.sanitize \
    styles.valueMaps styles.rangeMaps breakPoint strokeWidth combine.label combine.threshold=0 \
    legend.percentage \
    legend.percentageDecimals legend.header cards color highlightCards hideZeroBuckets \
    tooltip.show tooltip.showHistogram tooltipDecimals xAxis.show yAxis.show yAxis.width \
    yBucketBound yAxis.min=0";

/// What a panel had as another type, which Grafana reads only for that type.
pub const LEFT_OVER: &str = "aliasColors bars dashes dashLength spaceLength fill fillGradient \
    hiddenSeries legend lines linewidth nullPointMode percentage pointradius points renderer \
    seriesOverrides stack steppedLine thresholds timeRegions tooltip xaxis yaxes yaxis grid \
    decimals format colors gauge sparkline valueName valueMaps rangeMaps mappingType mappingTypes \
    legendType pieType styles columns transform showHeader content mode cards color dataFormat \
    heatmap hideZeroBuckets highlightCards reverseYBuckets xAxis yAxis yBucketBound \
    yBucketSize yBucketNumber xBucketSize xBucketNumber colorMode cornerRadius flipTime fontFormat";

/// An alert list's from before it had `options`.
pub const OLD_ALERT_LIST: &str = "limit onlyAlertsOnDashboard show sortOrder stateFilter";

/// Only a stat reads these options.
pub const STAT_OPTIONS: &str = "graphMode colorMode textMode showPercentChange";

/// A panel without queries reads none of these.
pub const CHART_OPTIONS: &str = "legend tooltip";

/// A graph's, on one of the other old panels.
pub const OLD_LEFT_OVER: &str = "aliasColors bars dashes fill fillGradient legend lines linewidth \
    nullPointMode percentage points seriesOverrides stack steppedLine thresholds tooltip xaxis \
    yaxes yaxis";

/// A time series', on a panel that has been turned back into an old one.
pub const NEW_LEFT_OVER: &str = "options.legend options.tooltip";

pub const V2: &str = "kind editable preload cursorSync revision timeSettings.autoRefreshIntervals \
    timeSettings.quickRanges timeSettings.hideTimepicker annotations.kind variables.kind \
    variables.group elements";

pub const V2_LAYOUT: &str = "kind spec.rows.kind spec.tabs.kind spec.items.kind \
    spec.rows.spec.fillScreen spec.fillScreen spec.columnWidth spec.columnWidthMode \
    spec.items.spec.element.kind spec.items.spec.repeat.mode spec.rows.spec.repeat.mode \
    spec.tabs.spec.repeat.mode spec.rows.spec.variables.kind spec.tabs.spec.variables.kind";

pub const V2_ELEMENT: &str = "kind spec.vizConfig.version spec.vizConfig.spec.pluginVersion \
    spec.data.kind spec.data.spec.queries.kind spec.data.spec.queries.spec.query.version \
    spec.data.spec.queries.spec.query.labels";
