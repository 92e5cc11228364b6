air <- transform(airquality, Month = factor(Month), hot = Temp > 80)
names(air)[names(air) == "Solar.R"] <- "sun"
colnames(air)[1] <- "ozone"
head(air[air$ozone > 100, c("ozone", "sun")])
head(subset(air, ozone > 100 & hot, select = c(ozone, Wind:Month)))
head(subset(air, select = -c(sun, Day)), 2)
air$ozone[air$ozone > 100] <- 100
air$hot <- NULL
air$both <- air$Wind + air$Temp
air$pair <- 1:3
str(air)
sum(air$Month == 5)
head(air$Wind / air$Temp)
air$Wi[1:2]
copy <- air
copy$Day <- 0
air$Day[1:2]
with(air, tapply(ozone, Month, mean, na.rm = TRUE))
aggregate(Wind ~ Month, air, median)
x <- 1:2
m <- cbind(x, double = 2 * x, x + 1)
m
data.frame(m = m, x, log(x))
rbind(first = head(air, 1), second = tail(air, 1))
table(air$Month)
months <- air$Month
table(months)

suppressMessages(library(dplyr))
mtcars %>%
  filter(mpg > 20, cyl != 6) %>% # the light ones
  mutate(ratio = hp / wt, size = case_when(wt < 2 ~ "small", TRUE ~ "large")) %>%
  arrange(desc(ratio)) %>%
  select(mpg:hp, -cyl, starts_with("r"), size) %>%
  head(3)
iris |> group_by(Species) |> summarise(n = n(), width = mean(Sepal.Width))
iris %>% group_by(Species) %>% mutate(centred = Petal.Length - mean(Petal.Length)) %>% ungroup() %>% pull(centred) %>% sd
warpbreaks %>% count(wool) %>% rename(rows = n)
mtcars %>% lm(mpg ~ wt, data = .) %>% coef()
mtcars |> lm(mpg ~ hp, data = _) |> coef()
